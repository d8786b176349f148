// How a system call is modelled: a handler, and a row in the table of its file.
#ifndef AISLINN_WORLD_CALLS_H
#define AISLINN_WORLD_CALLS_H

#include <errno.h>
#include <stdint.h>
#include <sys/syscall.h>

// A handler takes the call's own arguments, and returns what Linux would, as a long: an error is minus its number.
typedef void syscall_handler(void);

// A table of these ends with a zeroed one.
struct syscall_row {
  long number;
  syscall_handler *handler;
};

#define SYSCALL(name, handler)                                                                                         \
  { SYS_##name, (syscall_handler *)(handler) }

// The first six arguments travel in registers, so a handler may declare fewer, and narrower ones.
static inline long calls_run(syscall_handler *handler, const uint64_t arguments[6]) {
  typedef long general_handler(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);
  return ((general_handler *)handler)(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
                                      arguments[5]);
}

#endif
