// The findings of states from which the program can't end: deadlocks and livelocks.
#ifndef AISLINN_MODEL_EXPLAIN_STUCK_H
#define AISLINN_MODEL_EXPLAIN_STUCK_H

#include "model/state/state.h"

void stuck_raise_deadlock(struct cursor *cursor);

// Returns the finding if it has described it.
struct finding *stuck_raise_livelock(struct cursor *cursor);

#endif
