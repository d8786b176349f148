// Compares the data that a rank sends in two runs, by its datatypes.
#ifndef AISLINN_PLATFORMS_PAYLOAD_H
#define AISLINN_PLATFORMS_PAYLOAD_H

#include "protocol/store.h"

struct payload_difference {
  bool found;
  uint64_t element; // the first that differs
  // Some element that differs is, in the first run, as large as what comes of computing with the fill byte 0xf5.
  bool wild;
};

// Both records are the same operation. Only numbers of four bytes or more count: narrower types carry padding, and
// what follows the end of a string.
struct payload_difference payload_compare(const struct store *store, uint32_t first, uint32_t second);

#endif
