// The code that goes before each load, store and division of the guest.
#ifndef AISLINN_TOOL_CHECKS_H
#define AISLINN_TOOL_CHECKS_H

#include "ir.h"

// A check that fails leaves its block with a SIGSEGV, and with a tag in the high bits of the program counter: the
// size of a load, or this.
enum { TAG_SHIFT = 48, TAG_DIVISION = 0xff };

// Whether loads can be followed up and go on, which tracked regions need, and which makes all of them slower.
extern bool checks_track_loads;

// To be called before each step.
void checks_reset(void);

// Adds the checks for a statement of the instruction at `pc`.
void checks_add(IRSB *block, const IRStmt *statement, Addr pc);

#endif
