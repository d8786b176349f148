// Turns a fault of the guest into a finding. The program's own handlers don't get to see one.
#ifndef AISLINN_TOOL_FAULTS_H
#define AISLINN_TOOL_FAULTS_H

#include "base/base.h"

#include <signal.h>

// A check in translated code that fails leaves its block with a SIGSEGV, and with a tag in the high bits of the program
// counter: the size of a load, or this.
enum { TAG_SHIFT = 48, TAG_DIVISION = 0xff };

// Valgrind calls this before it runs the guest library's handler, which then makes the request below.
void faults_note(ThreadId thread, Int signal, Bool on_other_stack);
long faults_handle(int signal, const siginfo_t *info);

#endif
