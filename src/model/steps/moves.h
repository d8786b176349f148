// Takes transitions: one that was chosen, or a round of those that are forced.
#ifndef AISLINN_MODEL_STEPS_MOVES_H
#define AISLINN_MODEL_STEPS_MOVES_H

#include "model/state/state.h"

void moves_take(struct cursor *cursor, const struct transition *transition);

// Says whether there were any.
bool moves_round(struct cursor *cursor);

// Removes from the state what can't matter any more. Moves do so themselves, but put it off while the state is large.
void moves_collect(struct cursor *cursor);

#endif
