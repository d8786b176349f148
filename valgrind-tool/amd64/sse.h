// Valgrind computes `float` and `double` as if their control register, MXCSR, never changed: it rounds to the nearest,
// raises no flag and never traps. This runs one such instruction on the real processor instead, under any control.
#ifndef AISLINN_TOOL_SSE_H
#define AISLINN_TOOL_SSE_H

#include "amd64/instruction.h"

enum {
  SSE_FLAGS = 0x3f, // each has a bit that keeps it from trapping, so many places higher
  SSE_MASK_SHIFT = 7,
  SSE_MASKS = SSE_FLAGS << SSE_MASK_SHIFT,
  SSE_ROUNDING_SHIFT = 13,
  SSE_ROUNDING = 3 << SSE_ROUNDING_SHIFT,
  SSE_FLUSHES_TO_ZERO = 0x8040,
  SSE_INITIAL = SSE_MASKS,
};

struct sse_result {
  uint8_t vector[32];
  unsigned flags; // that it raised
};

// Whether its result or its flags can depend on the control register.
bool sse_computes(const struct instruction *instruction);

// Runs the copy of an instruction on the guest's present operands, and changes nothing. It doesn't trap.
void sse_run(const struct instruction *instruction, const void *copy, uint32_t control, struct sse_result *result);

// Puts the result in place of Valgrind's own, if it goes to a vector register. Valgrind gets the others right.
void sse_give_result(const struct instruction *instruction, const struct sse_result *result);

#endif
