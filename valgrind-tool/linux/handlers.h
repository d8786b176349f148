// Runs the handlers of system calls (world/calls.h) for the guest.
#ifndef AISLINN_TOOL_HANDLERS_H
#define AISLINN_TOOL_HANDLERS_H

#include "amd64/machine.h"
#include "world/calls.h"

// The result of a handler that has moved the guest.
#define ELSEWHERE INT64_MIN

// Runs a handler on the guest's arguments, and gives the guest the result. False if it has moved the guest instead.
bool handlers_run(syscall_handler *handler);

long handlers_succeed(void);

#endif
