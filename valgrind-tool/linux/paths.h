// The system calls that take a path. The rank makes it absolute, and the model does the rest.
#ifndef AISLINN_TOOL_PATHS_H
#define AISLINN_TOOL_PATHS_H

#include "linux/handlers.h"

extern const struct syscall_row paths_syscalls[];

#endif
