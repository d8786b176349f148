// Which transitions a state has, and which answers are forced.
#ifndef AISLINN_MODEL_STEPS_OFFERS_H
#define AISLINN_MODEL_STEPS_OFFERS_H

#include "model/state/state.h"

// Whether the rank's call has an answer that is its only one, now and later.
bool offers_forced_answer(struct cursor *cursor, int rank, struct transition *answer);

// The order is that of the ranks, and within each that of messages, its call, and windows. Schedules of edition 1 are
// indices in this list, so under its rules the order must stay.
void offers_list(struct cursor *cursor, struct choices *choices);

#endif
