// The decisive choice of an error's schedule: from the state before it a detour passes, and from the next none does.
#ifndef AISLINN_CAUSES_DECISIVE_H
#define AISLINN_CAUSES_DECISIVE_H

#include "causes/scene.h"

// The caller owns the result.
struct cause decisive_find(const struct scene *scene);

#endif
