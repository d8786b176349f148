// How a system call is modelled: a handler, and a row in the table of its file.
#ifndef AISLINN_TOOL_HANDLERS_H
#define AISLINN_TOOL_HANDLERS_H

#include <errno.h>
#include <sys/syscall.h>

#include "amd64/machine.h"

// A handler takes the call's own arguments, and returns its result as a long, or this if it has moved the guest.
#define ELSEWHERE INT64_MIN

typedef void syscall_handler(void);

// A table of these ends with a zeroed one.
struct syscall_row {
  long number;
  syscall_handler *handler;
};

#define SYSCALL(name, handler)                                                                                         \
  { SYS_##name, (syscall_handler *)(handler) }

// Runs a handler on the guest's arguments, and gives the guest the result. False if it has moved the guest instead.
bool handlers_run(syscall_handler *handler);

long handlers_succeed(void);

#endif
