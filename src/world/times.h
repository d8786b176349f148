// The system calls that read the clocks, sleep and set the timer.
#ifndef AISLINN_WORLD_TIMES_H
#define AISLINN_WORLD_TIMES_H

#include "world/calls.h"

extern const struct syscall_row times_syscalls[];

#endif
