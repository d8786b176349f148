// Turns a fault of the guest into a finding. The program's own handlers don't get to see one.
#ifndef AISLINN_TOOL_FAULTS_H
#define AISLINN_TOOL_FAULTS_H

#include "base.h"

#include <signal.h>

// Valgrind calls this before it runs the guest library's handler, which then makes the request below.
void faults_note(ThreadId thread, Int signal, Bool on_other_stack);
long faults_handle(int signal, const siginfo_t *info);

#endif
