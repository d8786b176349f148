// The sizes of variable-length arrays, which only the rank's memory can tell.
#ifndef AISLINN_DEBUGINFO_LENGTHS_H
#define AISLINN_DEBUGINFO_LENGTHS_H

#include "debuginfo/scene.h"

// An array as it was declared, and what its bounds may depend on.
struct declaration {
  Dwarf_Die type; // its addr is NULL if there is none
  size_t frame;
  uint64_t descriptor; // its address, or 0
};

// Reads DW_AT_lower_bound, DW_AT_upper_bound or DW_AT_count of one of its dimensions. Returns whether that is known.
bool lengths_bound(const struct scene *scene, const struct declaration *array, Dwarf_Die *dimension, unsigned name,
                   int64_t *bound);

// The shape that such an array has in a frame, with all its dimensions as one. Its size is 0 if it can't be known.
struct shape lengths_shape(const struct scene *scene, size_t frame, const struct local *array);

#endif
