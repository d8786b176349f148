// Lighter checks for the code of a Python interpreter, which is most of what a script runs. The interpreter never
// passes its own stack to MPI, so its accesses there need no shadow, and one mark serves all those of a block.
#ifndef AISLINN_TOOL_INTERPRETER_H
#define AISLINN_TOOL_INTERPRETER_H

#include "instrument/ir.h"

// Of the block that is being instrumented.
struct own_stack {
  IRTemp pointer; // holds the stack pointer
  bool is_marked;
};

// The address of the statement's plain load or store, or NULL.
const IRExpr *interpreter_address(const IRStmt *statement);

// Whether that access, at an offset from a temporary, is to the stack. If so, this adds all that it needs.
bool interpreter_covers(struct own_stack *stack, IRSB *block, const IRStmt *statement, IRTemp base, int64_t offset);

#endif
