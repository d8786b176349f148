// A program that relies on leeway: it is stuck, and passes if sends are buffered and collectives return early.
#ifndef AISLINN_CAUSES_LEEWAY_H
#define AISLINN_CAUSES_LEEWAY_H

#include "causes/scene.h"

// The caller owns the result.
struct cause leeway_find(const struct scene *scene);

#endif
