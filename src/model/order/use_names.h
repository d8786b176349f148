// The names (support/name.h) of uses, and an order of them that is the same in every explorer. That of their ids isn't,
// so it must not decide in which order facts are made.
#ifndef AISLINN_MODEL_ORDER_USE_NAMES_H
#define AISLINN_MODEL_ORDER_USE_NAMES_H

#include "model/order/uses.h"

// The use may be 0.
struct name use_names_of(const struct model *model, uint32_t use);

int use_names_compare(const struct model *model, uint32_t use, uint32_t other);
void use_names_sort(const struct model *model, words *uses);

#endif
