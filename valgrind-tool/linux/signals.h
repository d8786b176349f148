// The signals that a rank sends itself. They arrive when a system call returns, so they are deterministic.
#ifndef AISLINN_TOOL_SIGNALS_H
#define AISLINN_TOOL_SIGNALS_H

#include "linux/handlers.h"

extern const struct syscall_row signals_syscalls[];

// Returns whether the signal interrupts a sleep.
bool signals_raise(int signal);

// Runs the handler of a pending signal, or its default action.
void signals_deliver(void);
long signals_return(void);

// Ends the rank with a finding.
_Noreturn void signals_kill(int signal);

#endif
