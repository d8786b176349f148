// A saved state is one word for each rank, which names an interned part, and one for the rest. A part holds the
// messages that its rank has sent, not those sent to it: an inbox combines many ranks, and would seldom recur.
#ifndef AISLINN_MODEL_STATE_SAVING_H
#define AISLINN_MODEL_STATE_SAVING_H

#include "model/state/state.h"

static inline size_t saving_width(const struct model *model) {
  return (size_t)model->options.size + 1;
}

void saving_save(struct cursor *cursor, uint32_t *state);

// Ranks whose part is the same are left as they are, with their events and numbers.
void saving_load(struct cursor *cursor, const uint32_t *state);

#endif
