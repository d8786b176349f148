// What the explorer's unit tests share: cmocka, and numbers that are the same on every run.
#ifndef AISLINN_TESTS_RANDOM_H
#define AISLINN_TESTS_RANDOM_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static inline uint32_t below(uint64_t *seed, uint32_t limit) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(*seed >> 33) % limit;
}

#endif
