// Catches system calls, also those that the C library makes for itself, with a seccomp filter that raises SIGSYS.
#ifndef AISLINN_REPLAY_TRAPS_H
#define AISLINN_REPLAY_TRAPS_H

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

void traps_start(void);

// Make a system call that isn't caught.
long traps_forward(const struct trapped *call);
#define REAL(name, ...) traps_forward(&(struct trapped){SYS_##name, {__VA_ARGS__}})

#endif
