// The variables of Fortran's main program are saved, so what they hold at its end is no leak. But gfortran keeps them
// in its frame, or in registers, and both are gone when the rank exits.
#ifndef AISLINN_TOOL_MAIN_PROGRAM_H
#define AISLINN_TOOL_MAIN_PROGRAM_H

#include "rank/rank.h"

// At the entry of the function with which gfortran's `main` starts libgfortran.
void main_program_start(void);

void main_program_keep_frame(Addr sp);

// After each return, before the frame is cleared.
static inline void main_program_note_return(Addr sp) {
  if (sp > rank->main_program.caller - 1) main_program_keep_frame(sp); // never, if that is 0
}

// Visits the places that hold what its frame has pointed to.
void main_program_each_pointer(void (*visit)(Addr start, size_t size));

// Whether it has allocated the block itself, and may have kept the pointer in a register alone.
bool main_program_may_have_held(const struct block *block);

#endif
