// A receive that waits beside a message which it would take, but for its tag or its communicator.
#ifndef AISLINN_CAUSES_NEAR_MISS_H
#define AISLINN_CAUSES_NEAR_MISS_H

#include "causes/scene.h"

// The caller owns the result.
struct cause near_miss_find(const struct scene *scene);

#endif
