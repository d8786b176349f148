// Lets a counted loop (induction.h) run natively. At the start of its block, the accesses of many turns are cleared at
// once, and those turns run on the real processor.
//
// The last turn is always left to translated code, and so is each that may have something to report. So the registers,
// the findings and the computed time are the same whether or not a worker takes this way.
#ifndef AISLINN_TOOL_LOOPS_H
#define AISLINN_TOOL_LOOPS_H

#include "instrument/ir.h"

// To be called before any statement of the original is added.
void loops_add(IRSB *block, const IRSB *original, Addr start);

#endif
