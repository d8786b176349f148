// What memory holds before the rank has written it.
#ifndef AISLINN_WORLD_FILL_H
#define AISLINN_WORLD_FILL_H

#include "world/world.h"

static inline uint8_t fill_byte(void) {
  return (uint8_t)host_common_rules()->fill;
}

// Filling all of a huge block would cost as much memory as it has bytes, so only its start gets the byte.
static inline size_t fill_length(size_t block_size) {
  return least(block_size, 1 << 20);
}

#endif
