// Whether a move reads and writes only the parts of two ranks, so that it goes the same way in every state that has
// these parts. The answer is yes only for plain messages between the two.
#ifndef AISLINN_MODEL_STEPS_FOOTPRINT_H
#define AISLINN_MODEL_STEPS_FOOTPRINT_H

#include "model/state/state.h"

// Whether the program has had nothing that makes transitions look at ranks which take no part in them.
bool footprint_can_be_small(const struct cursor *cursor);

// These clear cursor->confined if the move leaves cursor->pair. The first comes before a round looks at a rank.
void footprint_note_rank(struct cursor *cursor, int rank);
void footprint_note_effect(struct cursor *cursor, enum record_kind kind, uint32_t record);

#endif
