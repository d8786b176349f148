// The rank as a process: what it may use, how it ends, and what it must not start.
#ifndef AISLINN_TOOL_PROCESS_H
#define AISLINN_TOOL_PROCESS_H

#include "linux/handlers.h"

extern const struct syscall_row process_syscalls[];

// Ends the rank with status 0, after its exit hook.
long process_finish(void);

// The handlers of exit_group and of fork.
long process_exit(uint8_t status);
long process_start(void);

#endif
