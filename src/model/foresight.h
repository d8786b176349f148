// Trying a transition out, up to the replies that it leads to, so that workers can start on its steps. This leaves no
// trace in the search: no step is taken, and what is found or learnt on the way is found again when it counts.
#ifndef AISLINN_MODEL_FORESIGHT_H
#define AISLINN_MODEL_FORESIGHT_H

#include "model/state.h"

void foresight_init(struct model *model);

static inline bool foresight_is_on(const struct model *model) {
  return model->findings == &model->unheard;
}

#endif
