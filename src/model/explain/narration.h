// The words with which a trace tells how a call was answered.
#ifndef AISLINN_MODEL_EXPLAIN_NARRATION_H
#define AISLINN_MODEL_EXPLAIN_NARRATION_H

#include "model/state/state.h"

// Before the answer takes effect, and for a wait after waits_choose.
// Returns the event of a call that the rank's running thread begins.
uint32_t narration_call(struct cursor *cursor, int rank, uint32_t site);

void narration_answer(struct cursor *cursor, const struct transition *answer);

// Marks the call of an incomplete request as one that the library didn't let return early.
void narration_refusal(struct cursor *cursor, int rank, const struct request *request);

#endif
