// Ends a rank's call: retires the requests that it reports, and builds its reply.
#ifndef AISLINN_MODEL_STEPS_ANSWERS_H
#define AISLINN_MODEL_STEPS_ANSWERS_H

#include "model/state/state.h"

// For TRANSITION_ANSWER, TRANSITION_NO and TRANSITION_NEWS. Returns the reply, with which the caller has the rank take
// its step.
uint32_t answers_give(struct cursor *cursor, const struct transition *answer);

#endif
