// The findings of states from which the program can't end: deadlocks and livelocks.
#ifndef AISLINN_MODEL_EXPLAIN_STUCK_H
#define AISLINN_MODEL_EXPLAIN_STUCK_H

#include "model/state/state.h"

void stuck_raise_deadlock(struct cursor *cursor);

// Makes the check incomplete if a state only looks stuck for want of a better model, and says whether it has.
bool stuck_give_up(struct cursor *cursor);

// Returns the finding if it has described it.
struct finding *stuck_raise_livelock(struct cursor *cursor);

#endif
