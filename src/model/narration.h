// The words with which a trace tells how a call was answered.
#ifndef AISLINN_MODEL_NARRATION_H
#define AISLINN_MODEL_NARRATION_H

#include "model/state.h"

// Before the answer takes effect, and for a wait after waits_choose.
void narration_answer(struct model *model, const struct transition *answer);

// Marks the call of an incomplete request as one that the library didn't let return early.
void narration_refusal(struct model *model, int rank, const struct entry *request);

#endif
