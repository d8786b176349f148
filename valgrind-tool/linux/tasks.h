// The system calls that start and end threads, and by which they wait for each other.
#ifndef AISLINN_TOOL_TASKS_H
#define AISLINN_TOOL_TASKS_H

#include "base/base.h"
#include "world/calls.h"

extern const struct syscall_row tasks_syscalls[];

// Reports of the first two editions were made with one thread.
bool tasks_may_start(void);

#endif
