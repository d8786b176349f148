// The sizes of variable-length arrays, which only the rank's memory can tell.
#ifndef AISLINN_DEBUGINFO_LENGTHS_H
#define AISLINN_DEBUGINFO_LENGTHS_H

#include "debuginfo/scene.h"

// The shape that such an array has in a frame, with all its dimensions as one. Its size is 0 if it can't be known.
struct shape lengths_shape(const struct scene *scene, size_t frame, const struct local *array);

#endif
