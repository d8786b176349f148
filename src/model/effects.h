// Takes a rank's next step, and applies what it did to the state.
#ifndef AISLINN_MODEL_EFFECTS_H
#define AISLINN_MODEL_EFFECTS_H

#include "model/state.h"

// What the program did before it learnt its rank.
void effects_boot(struct model *model, int rank);

void effects_step(struct model *model, int rank, uint32_t reply);

// Whether other ranks can notice a record of this kind.
static inline bool effects_communicate(enum record_kind kind) {
  return kind >= RECORD_SEND && kind <= RECORD_EPOCH;
}

#endif
