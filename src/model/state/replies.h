// The name (support/name.h) of a reply, whose words have the ids of fields.
#ifndef AISLINN_MODEL_STATE_REPLIES_H
#define AISLINN_MODEL_STATE_REPLIES_H

#include "model/state/state.h"

struct name replies_name(const struct model *model, uint32_t reply);

#endif
