// The memory that the explorer shares with a worker: one sparse file, with a header and three areas.
//
// The two take turns. Each writes its part, advances its counter, and wakes the other if that has gone to sleep.
#ifndef AISLINN_PROTOCOL_CHANNEL_H
#define AISLINN_PROTOCOL_CHANNEL_H

#include <stdbool.h>
#include <stdint.h>

enum { CHANNEL_DESCRIPTOR = 3 };

#define CHANNEL_RELEASES (1UL << 12) // uint32_t snapshots
#define CHANNEL_REPLY (1UL << 30)
#define CHANNEL_AREA (8UL << 30)
#define CHANNEL_RECORDS (CHANNEL_REPLY + CHANNEL_AREA)
#define CHANNEL_SIZE (CHANNEL_RECORDS + CHANNEL_AREA)

struct turn {
  uint32_t count;   // a futex
  uint32_t awaited; // the other side sleeps on it
};

struct channel {
  // Written by the explorer.
  struct turn begun;
  uint32_t from, releases;
  uint64_t reply_size;
  uint32_t interrupt;

  // Written by the worker.
  _Alignas(64) struct turn finished;
  uint32_t snapshot;
  uint64_t hash[2], work, memory, records_size;

  // Set before the worker starts.
  _Alignas(64) uint64_t heap_size;
  uint64_t stack_size;
  uint32_t redzone_size;
  bool profile, self_check;
};

// Returns whether the other side must be woken.
static inline bool turn_advance(struct turn *turn) {
  __atomic_add_fetch(&turn->count, 1, __ATOMIC_SEQ_CST);
  return __atomic_load_n(&turn->awaited, __ATOMIC_SEQ_CST);
}

static inline bool turn_has_passed(const struct turn *turn, uint32_t count) {
  return __atomic_load_n(&turn->count, __ATOMIC_SEQ_CST) != count;
}

// Most steps take less time than going to sleep does. Yielding lets the other side run if it needs this processor.
static inline bool turn_passes_soon(const struct turn *turn, uint32_t count, int (*yield)(void)) {
  enum { YIELDS = 100, LOOKS = 16 };
  for (int yields = 0; yields < YIELDS; yields++) {
    for (int looks = 0; looks < LOOKS; looks++) {
      if (turn_has_passed(turn, count)) return true;
      __builtin_ia32_pause();
    }
    yield();
  }
  return false;
}

static inline void turn_set_awaited(struct turn *turn, bool awaited) {
  __atomic_store_n(&turn->awaited, awaited, __ATOMIC_SEQ_CST);
}

#endif
