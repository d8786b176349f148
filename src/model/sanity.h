// The invariants of a whole state, which cost too much to check without --self-check.
#ifndef AISLINN_MODEL_SANITY_H
#define AISLINN_MODEL_SANITY_H

#include "model/state/state.h"

// For a state between two moves that hasn't halted.
void sanity_check(struct cursor *cursor);

#endif
