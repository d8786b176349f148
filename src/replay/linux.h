// The replay's own system calls, and the form of those that it catches.
#ifndef AISLINN_REPLAY_LINUX_H
#define AISLINN_REPLAY_LINUX_H

#include <sys/syscall.h>

enum { TRAP_ARGUMENTS = 6 };

struct trapped {
  long number, arguments[TRAP_ARGUMENTS];
};

// Handlers return what Linux would: an error is minus its number. A table ends with a row that has no handler.
struct trap {
  long number;
  long (*handle)(const struct trapped *call);
};

// Make a system call that isn't caught, since the filter lets through what is called from this one instruction.
long linux_call(const struct trapped *call);
#define REAL(name, ...) linux_call(&(struct trapped){SYS_##name, {__VA_ARGS__}})

extern const char after_own_syscall[] __attribute__((visibility("hidden")));

#endif
