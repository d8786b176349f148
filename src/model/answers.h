// Ends a rank's call: retires the requests that it reports, and builds its reply.
#ifndef AISLINN_MODEL_ANSWERS_H
#define AISLINN_MODEL_ANSWERS_H

#include "model/state.h"

// For TRANSITION_ANSWER and TRANSITION_NO, whose `first` is a jump of the clock. Returns the reply, with which the
// caller has the rank take its step.
uint32_t answers_give(struct model *model, const struct transition *answer);

#endif
