// Finds the first branch that depends on never-written memory. One worker writes down which way each branch of the
// program's own code goes. A second runs the same steps with another fill byte, and compares.
//
// Each rank has a sequence of its own, which is no part of its state, so that states merge as they would without it.
// The two workers may therefore be given different steps, say if one finds a cycle earlier. So each step begins with a
// signature, and a rank whose signatures differ, or whose sequence ends, is compared no further.
#ifndef AISLINN_TOOL_BRANCHES_H
#define AISLINN_TOOL_BRANCHES_H

#include "base/base.h"

void branches_init(void);
void branches_begin_step(size_t reply_size);

// Called by translated code, at a conditional jump and at one to a computed address.
void branches_note_condition(uint64_t holds);
void branches_note_target(Addr target);

#endif
