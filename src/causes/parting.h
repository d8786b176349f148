// Ranks that skip or add a call, or leave the others' way, and so cause the error.
#ifndef AISLINN_CAUSES_PARTING_H
#define AISLINN_CAUSES_PARTING_H

#include "causes/scene.h"

// The caller owns the result. Without `breaks_routine`, the ranks may just have a role of their own.
struct cause parting_find(const struct scene *scene, bool *breaks_routine);

#endif
