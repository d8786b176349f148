// What is behind steps.h: each distinct step runs under Valgrind once, in one of the workers, and is answered from a
// cache ever after.
#ifndef AISLINN_RANKS_RANKS_H
#define AISLINN_RANKS_RANKS_H

#include "ranks/cache.h"
#include "ranks/decode.h"
#include "ranks/journal.h"
#include "ranks/lanes.h"
#include "ranks/sharing.h"

struct ranks {
  struct store *store;
  struct pool pool;
  struct decoder decoder;
  struct places *places;
  void (*on_text)(void *context, int rank, uint32_t record); // for each step that is new; may be NULL
  void *context;

  struct cache cache;
  struct intern replies, effects;
  struct sharing sharing;
  struct lanes lanes;
  struct journal journal;
  struct step boot;
  uint64_t steps_run, steps_cached;
  struct tally {
    uint64_t steps, with_clock, with_allocation; // the first doesn't depend on the workers
  } tally;                                       // of the distinct steps
  uint64_t most_work;                            // of a step that was no attempt
  enum { NO_ATTEMPT, ATTEMPTS, ATTEMPT_CUT } attempt;
  uint64_t novelty; // see ranks_meet_new_steps
  uint64_t savings; // for moving states between workers
};

// Boots the program. On failure, ranks->pool.failure says why; ranks_free is due either way.
bool ranks_init(struct ranks *ranks, struct store *store, const struct launch *launch, struct watch *watch, int workers,
                const uint32_t streams[STREAMS]);
void ranks_free(struct ranks *ranks);

// From now on, new steps come from the journal in this file, and once that has no more, go into it.
void ranks_keep_journal(struct ranks *ranks, int descriptor);

// Starts anew with an empty store, and no step or state of before. A failure stops the watch.
void ranks_forget(struct ranks *ranks);

// Whether steps can run side by side.
static inline bool ranks_are_parallel(const struct ranks *ranks) {
  return ranks->pool.count > 1 && !ranks->journal.is_reading;
}

// Whether a new step has lately been asked for every few times that this was. It doesn't depend on the workers.
bool ranks_meet_new_steps(struct ranks *ranks);

// Says that this step will be asked for after those that were foreseen before it. It goes to the lane's worker, if
// that has the state or can get it cheaply. No result depends on any of this.
void ranks_foresee(struct ranks *ranks, struct step_request request, unsigned lane);

// Makes ranks->places know the libraries that were loaded since the boot.
void ranks_refresh_places(struct ranks *ranks);

#endif
