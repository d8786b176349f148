// Makes scalar floating point faster, with the same results.
//
// Valgrind writes the low lane of a vector register to memory and then reads the whole register back, which stalls
// the processor each time. This keeps the registers of a block in temporaries, and merges lanes there. Valgrind also
// reads the outcome of a comparison from the processor's flags, which is slower than comparing vectors.
#ifndef AISLINN_TOOL_ARITHMETIC_H
#define AISLINN_TOOL_ARITHMETIC_H

#include "instrument/ir.h"

enum { VECTOR_REGISTERS = 16 };

// A floating-point number as the lowest lane of a vector, which is NULL if there is none.
struct scalar {
  IRExpr *vector;
  IRType lane;
};

struct vectors {
  IRExpr *known[VECTOR_REGISTERS]; // the low halves of the vector registers, where the block has them as atoms
  struct scalar *scalars;          // by temporary
};

// For the start of a block. Valgrind owns the memory.
struct vectors arithmetic_begin(const IRSB *block);

// Returns the statement to add in place of the given one. It may add others first.
IRStmt *arithmetic_rewrite(struct vectors *vectors, IRSB *block, IRStmt *statement);

#endif
