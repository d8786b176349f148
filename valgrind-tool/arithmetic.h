// Makes scalar floating point faster, with the same results.
//
// Valgrind writes the low lane of a vector register to memory and then reads the whole register back, which stalls
// the processor each time. This keeps the registers of a block in temporaries, and merges lanes there.
#ifndef AISLINN_TOOL_ARITHMETIC_H
#define AISLINN_TOOL_ARITHMETIC_H

#include "ir.h"

enum { VECTOR_REGISTERS = 16 };

// The low halves of the vector registers, where the block has them as atoms. Zeroed at its start.
struct vectors {
  IRExpr *known[VECTOR_REGISTERS];
};

// Returns the statement to add in place of the given one. It may add others first.
IRStmt *arithmetic_rewrite(struct vectors *vectors, IRSB *block, IRStmt *statement);

#endif
