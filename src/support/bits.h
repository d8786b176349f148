// Sets of small numbers, as arrays of bits.
#ifndef AISLINN_SUPPORT_BITS_H
#define AISLINN_SUPPORT_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t bits_words(int count) {
  return ((size_t)count + 63) / 64;
}

static inline void bits_set(uint64_t *bits, int number) {
  bits[(unsigned)number / 64] |= (uint64_t)1 << (unsigned)number % 64;
}

static inline void bits_clear(uint64_t *bits, int number) {
  bits[(unsigned)number / 64] &= ~((uint64_t)1 << (unsigned)number % 64);
}

static inline bool bits_has(const uint64_t *bits, int number) {
  return bits[(unsigned)number / 64] >> (unsigned)number % 64 & 1;
}

// The lowest member from this number on, or `count` if there is none below that.
static inline int bits_next(const uint64_t *bits, int from, int count) {
  for (unsigned at = (unsigned)from; at < (unsigned)count; at = (at | 63) + 1) {
    uint64_t rest = bits[at / 64] >> at % 64;
    if (rest) return (int)at + __builtin_ctzll(rest) < count ? (int)at + __builtin_ctzll(rest) : count;
  }
  return count;
}

#endif
