// Arithmetic that the tool and the replay share.
#ifndef AISLINN_WORLD_NUMBERS_H
#define AISLINN_WORLD_NUMBERS_H

#include <stdint.h>

static inline uint64_t least(uint64_t a, uint64_t b) {
  return a < b ? a : b;
}

static inline uint64_t most(uint64_t a, uint64_t b) {
  return a > b ? a : b;
}

static inline uint64_t scramble(uint64_t value) {
  value = (value ^ value >> 32) * 0x9e3779b97f4a7c15U;
  value = (value ^ value >> 29) * 0xbf58476d1ce4e5b9U;
  return value ^ value >> 32;
}

#endif
