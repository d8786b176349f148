// The memory that the explorer shares with a worker: one sparse file, with a header and four areas.
//
// For a step, the two take turns. Each writes its part, advances its counter, and wakes the other if that has gone to
// sleep. A step may follow others whose outcomes aren't taken yet: the replies of such a batch lie one after another,
// and so do its records.
#ifndef AISLINN_PROTOCOL_CHANNEL_H
#define AISLINN_PROTOCOL_CHANNEL_H

#include <stdbool.h>
#include <stdint.h>

#include "protocol/records.h"
#include "protocol/rules.h"
#include "protocol/space.h"

enum { CHANNEL_DESCRIPTOR = 3, BRANCHES_DESCRIPTOR = 4 };
enum { SETTLED_KEYS = 4093 };
enum { BATCH_STEPS = 32, BATCH_BYTES = 1 << 18 }; // the latter of its replies, and of the records before its last step

#define CHANNEL_RELEASES (1UL << 22) // uint32_t snapshots
#define LARGEST_AREA (8UL << 30)

// The other offsets, for areas of this size.
#define CHANNEL_REPLY(area) (CHANNEL_RELEASES + (area) / 8)
#define CHANNEL_RECORDS(area) (CHANNEL_REPLY(area) + (area))
#define CHANNEL_PLACES(area) (CHANNEL_RECORDS(area) + BATCH_BYTES + (area)) // struct named_place, only ever added
#define CHANNEL_SIZE(area) (CHANNEL_PLACES(area) + (area))

#define MOST_STACK (1UL << 30) // that a rank can have

// What a worker does with the outcomes of the program's branches: see valgrind-tool/step/branches.h.
enum branch_mode { BRANCHES_IGNORE, BRANCHES_KEEP, BRANCHES_COMPARE };

#define BRANCHES_SIZE(limit) space_grant(limit, 1UL << 38, SHARE_BRANCHES) // of the sparse file that holds them

#define NO_SNAPSHOT UINT32_MAX

// A step's records lie one after another, each a struct record_frame and its fields. A field is its size as a
// uint64_t, then its bytes, padded to a multiple of 8.
struct record_frame {
  uint32_t kind, fields;
};

// A line of a script, and the made-up address that stands for it in stacks.
struct named_place {
  uint64_t address;
  uint32_t size, line; // the former of all this, padded to a multiple of 8
  char texts[];        // the file and the function, each with its terminator
};

// An assertion of the tool or of the MPI library that has failed. The worker fills it in, line last, and exits.
struct broken_invariant {
  char condition[512], file[256];
  uint32_t line;
};

struct turn {
  uint32_t count;   // a futex
  uint32_t awaited; // the other side sleeps on it
};

struct step_order {
  uint32_t from, releases;
  uint64_t reply_at, reply_size;
  uint64_t most_work; // after which the step is interrupted; or 0
  bool compares;      // it is no step: the reply is another snapshot, and the records are those of differences.h
  bool follows;       // the step before it, in one batch
};

// Comes before the reply of each step from an anonymous state (ranks/sharing.h).
struct offer {
  struct start_reply identity;
  struct rules rules;
};

struct step_outcome {
  uint32_t snapshot;
  bool is_anonymous, reads_clock, allocates;
  uint64_t hash[2], work, memory, records_size;
  uint32_t records_at;
  bool is_cut; // it was interrupted, or not begun since its batch had no room left
};

struct channel {
  // Written by the explorer.
  struct turn given;
  uint32_t interrupt;
  struct {
    _Alignas(64) struct step_order order;
  } orders[BATCH_STEPS]; // a ring, like the outcomes, in which the boot is step 0

  // Written by the worker.
  _Alignas(64) struct turn finished;
  struct {
    _Alignas(64) struct step_outcome outcome;
  } outcomes[BATCH_STEPS];
  _Alignas(64) struct broken_invariant broken;
  uint64_t places_size;
  uint32_t code_mappings; // how many it has made

  // Set before the worker starts.
  _Alignas(64) uint64_t heap_size;
  uint64_t stack_size, hard_stack_limit;
  uint64_t space_limit, area; // see space.h
  uint32_t redzone_size;
  bool profile, self_check, tells_handovers;
  enum branch_mode branches;
  struct rules rules;

  // Written by the explorer at any time: keys of buffers (buffers.h), each at its remainder.
  _Alignas(64) uint64_t settled[SETTLED_KEYS];
};

_Static_assert(sizeof(struct channel) <= CHANNEL_RELEASES, "the header must end before the first area");

static inline uint32_t counter_read(const uint32_t *counter) {
  return __atomic_load_n(counter, __ATOMIC_SEQ_CST);
}

static inline void counter_advance(uint32_t *counter) { // NOLINT(readability-non-const-parameter)
  __atomic_add_fetch(counter, 1, __ATOMIC_SEQ_CST);
}

// Returns whether the other side must be woken.
static inline bool turn_advance(struct turn *turn) {
  counter_advance(&turn->count);
  return counter_read(&turn->awaited) && __atomic_exchange_n(&turn->awaited, false, __ATOMIC_SEQ_CST);
}

static inline bool turn_has_passed(const struct turn *turn, uint32_t count) {
  return counter_read(&turn->count) != count;
}

// How many waits are still to sleep at once, and how many the next slow yield adds.
struct backoff {
  uint32_t sleeps, penalty;
  bool shares_processor; // it seems so, since the last turn came with the first yield
};

// Most steps take less time than going to sleep does. Yielding lets the other side run if it needs this processor.
// But a busy stranger takes a whole time slice for each yield, and only a sleeper is preferred to it: so after a slow
// yield, the next waits sleep at once. A long step of the other side looks the same, so only a series of them counts.
static inline bool turn_passes_soon(const struct turn *turn, uint32_t count, int (*yield)(void),
                                    struct backoff *backoff) {
  enum { YIELDS = 100, LOOKS = 16, SLOW_CYCLES = 2000000, MOST_SLEEPS = 400 };
  if (backoff->sleeps) {
    backoff->sleeps--;
    return false;
  }
  for (int yields = 0; yields < YIELDS; yields++) {
    int most_looks = backoff->shares_processor && !yields ? 0 : LOOKS, looks = 0;
    for (; looks < most_looks && !turn_has_passed(turn, count); looks++) __builtin_ia32_pause();
    if (turn_has_passed(turn, count)) {
      backoff->penalty -= backoff->penalty > 0;
      if (yields || looks) backoff->shares_processor = yields == 1 && !looks;
      return true;
    }
    uint64_t before = __builtin_ia32_rdtsc();
    yield();
    if (__builtin_ia32_rdtsc() - before < SLOW_CYCLES) continue;
    backoff->sleeps = backoff->penalty;
    backoff->penalty = backoff->penalty < MOST_SLEEPS / 2 ? 2 * backoff->penalty + 8 : MOST_SLEEPS;
    break;
  }
  return false;
}

// Comes before each sleep on the futex.
static inline void turn_await(struct turn *turn) {
  __atomic_store_n(&turn->awaited, true, __ATOMIC_SEQ_CST);
}

static inline void turn_stop_awaiting(struct turn *turn) {
  __atomic_store_n(&turn->awaited, false, __ATOMIC_SEQ_CST);
}

#endif
