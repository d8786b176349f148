// The code that goes before each load, store and division of the guest.
#ifndef AISLINN_TOOL_CHECKS_H
#define AISLINN_TOOL_CHECKS_H

#include "instrument/ir.h"

void checks_begin_block(void);

// Adds the checks for a statement of the instruction at `pc`.
void checks_add(IRSB *block, const IRStmt *statement, Addr pc);

// Whether it is a division of integers.
bool checks_divides(const IRExpr *value);

#endif
