// The system calls that read and write.
#ifndef AISLINN_TOOL_TRANSFERS_H
#define AISLINN_TOOL_TRANSFERS_H

#include "linux/handlers.h"

extern const struct syscall_row transfers_syscalls[];

#endif
