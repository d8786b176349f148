// Makes floating point behave as on the processor, where Valgrind's doesn't: x87.h for all of `long double`, and sse.h
// from when a rank sets a rounding mode or a trap, or shows an interest in the flags, since that is much slower.
//
// Valgrind merges the instructions of a block before a tool sees them. So the linker has this module take the place of
// its decoder of one instruction, which it calls in turn.
#ifndef AISLINN_TOOL_FLOATS_H
#define AISLINN_TOOL_FLOATS_H

#include "instrument/ir.h"

// Whether it is a call that this module has added, and that checks its own accesses.
bool floats_checks_itself(const IRDirty *call);

#endif
