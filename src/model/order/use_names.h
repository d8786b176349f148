// The names (support/name.h) of uses.
#ifndef AISLINN_MODEL_ORDER_USE_NAMES_H
#define AISLINN_MODEL_ORDER_USE_NAMES_H

#include "model/order/uses.h"

// The use may be 0.
struct name use_names_of(const struct model *model, uint32_t use);

#endif
