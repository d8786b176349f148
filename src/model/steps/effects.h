// Takes a rank's next step, and applies what it did to the state.
#ifndef AISLINN_MODEL_STEPS_EFFECTS_H
#define AISLINN_MODEL_STEPS_EFFECTS_H

#include "model/state/state.h"

// What the program did before it learnt its rank.
void effects_boot(struct cursor *cursor, int rank);

void effects_step(struct cursor *cursor, int rank, uint32_t reply);

#endif
