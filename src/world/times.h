// The system calls that read the clocks, sleep and set the timer.
#ifndef AISLINN_WORLD_TIMES_H
#define AISLINN_WORLD_TIMES_H

#include <stdbool.h>

#include "world/calls.h"

extern const struct syscall_row times_syscalls[];

// The nanoseconds until the time in the rank's struct timespec. False if that is invalid.
bool times_read_length(int clock, bool is_absolute, uintptr_t wanted, uint64_t *length);

#endif
