// Finds the copies that a Fortran compiler makes of an argument: of a section that isn't contiguous, and of the value
// of an expression. A copy is gone when its call returns, and MPI may keep the address for longer.
#ifndef AISLINN_VARIABLES_COPIES_H
#define AISLINN_VARIABLES_COPIES_H

#include "variables/use.h"

// It borrows its addresses, of which the innermost comes first.
struct stack {
  const uint64_t *pcs;
  size_t depth;
};

// Whether a BUFFER_KEPT is a copy that was made for this very call. `allocated` is empty unless it lies on the heap.
struct verdict copies_judge(const struct use *use, struct stack allocated);

// Whether the buffer was a copy that a frame has made for a call which has returned. `then` is the use with that frame
// at that call, and `now` is where the frame is.
struct verdict copies_judge_ended(const struct use *then, size_t frame, uint64_t now);

// A frame may copy an argument back, or free it, while an operation still has it. Then this gives the message for that
// access, which the caller frees; or else NULL. Only the use's places and sources count.
char *copies_explain(const struct use *use, struct stack access, struct stack begun);

#endif
