// Whether a move reads and writes only the parts of two ranks, so that it goes the same way in every state that has
// these parts. The answer is yes only for plain messages between the two.
#ifndef AISLINN_MODEL_FOOTPRINT_H
#define AISLINN_MODEL_FOOTPRINT_H

#include "model/state.h"

// Before a round looks at what the rank can do.
void footprint_note_rank(struct model *model, int rank);

void footprint_note_effect(struct model *model, enum record_kind kind, uint32_t record);

#endif
