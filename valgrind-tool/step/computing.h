// The time that the rank's computation takes on its clock.
//
// Translated code counts the bytes of code in each turn of a loop, and something for each call and each copied byte.
// That follows from the step alone, unlike Valgrind's count of blocks, which depends on what it has translated before.
// The time is about the least that a fast processor would need. States merge only if their clocks are equal, so it is
// rounded down to `leap` (rules.h) times a power of two.
#ifndef AISLINN_TOOL_COMPUTING_H
#define AISLINN_TOOL_COMPUTING_H

#include "amd64/machine.h"

enum { COMPUTING_PER_CALL = 16, COMPUTING_PER_NANOSECOND = 8 };

static inline void computing_count(uint64_t amount) {
  machine_spares()->computed += amount;
}

// What a jump from one instruction to another adds. One far back is seldom a loop.
static inline int64_t computing_of_jump(Addr from, Addr to) {
  enum { LONGEST_LOOP = 1024, JUMP = 4, FAR_JUMP = 64 };
  if (to > from) return 0;
  return from - to <= LONGEST_LOOP ? (int64_t)(from - to) + JUMP : FAR_JUMP;
}

// The nanoseconds since the last reading of the clock.
uint64_t computing_take(void);

// Keeps what the step has computed for the next reading.
void computing_end_step(void);

// Emits the step's RECORD_LEAPS, if it has any.
void computing_emit(void);

#endif
