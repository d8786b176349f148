// The findings for disagreements in a collective, with each side as the user wrote it.
#ifndef AISLINN_MODEL_EXPLAIN_MISMATCH_H
#define AISLINN_MODEL_EXPLAIN_MISMATCH_H

#include "model/collectives/agreement.h"

// Raises them in their order. Halts the schedule at one with which the collective can't be carried out.
void mismatch_raise(struct cursor *cursor, const struct gathering *gathering, const struct disagreements *found);

#endif
