// What an explorer tells the lead of itself: now and then, when it runs out of work, and at a roll call.
#ifndef AISLINN_EXPLORERS_POST_STATUS_H
#define AISLINN_EXPLORERS_POST_STATUS_H

#include "ranks/cache.h"
#include "search/search.h"

struct status {
  // In this stint.
  uint64_t sent, received; // letters between peers
  struct extent extent;    // of the states that it holds
  uint64_t pending;        // of those
  uint64_t refused;        // jobs that have come back
  uint32_t registered;     // names
  uint32_t offers;         // letters with jobs that it has got, or without any
  uint32_t roll_call;      // the last
  bool is_idle;            // until it gets a letter
  bool has_halted;         // at an error

  // Since it began.
  uint64_t steps_run, steps_cached, bytes_sent;
  uint64_t hunted, schedules; // by an assistant
  uint64_t memory, machine;
  uint32_t boot[LOCAL_HASH_WORDS];
};

#endif
