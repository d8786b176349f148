// What is behind steps.h: each distinct step runs under Valgrind once, in one of the workers, and is answered from a
// cache ever after.
#ifndef AISLINN_RANKS_RANKS_H
#define AISLINN_RANKS_RANKS_H

#include "findings/findings.h"
#include "ranks/cache.h"
#include "ranks/decode.h"
#include "ranks/journal.h"
#include "ranks/pool.h"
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
  struct journal journal;
  struct step boot;
  bool notes_new_steps;
  ARRAY(struct origin) new_steps; // its user takes them away
  ARRAY(bool) is_unmet;           // by local state: see ranks_note_unmet
  uint64_t unmet;
  uint64_t steps_run, steps_cached;
  uint64_t work_beside;  // of those that could run beside a longer one of their round
  uint64_t longest_work; // in this round
  struct tally {
    uint64_t steps, with_clock, with_allocation; // the first doesn't depend on the workers
    uint64_t work;                               // nor does this, which leaves out the steps that ranks may share
  } tally;                                       // of the distinct steps
  uint64_t most_work;                            // of a step that was no attempt
  enum { NO_ATTEMPT, ATTEMPTS, ATTEMPT_CUT } attempt;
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

// The name under which the cache has the step.
struct origin ranks_origin(struct ranks *ranks, struct step_request request);

// The local states from this one on have come from elsewhere. Each counts as met once a step has been asked for that
// leads there.
void ranks_note_unmet(struct ranks *ranks, size_t first);

static inline uint64_t ranks_locals_met(const struct ranks *ranks) {
  return ranks->cache.locals.count - ranks->unmet;
}

// Makes ranks->places know the libraries that were loaded since the boot.
void ranks_refresh_places(struct ranks *ranks);

// For findings in the places of these ranks.
void ranks_begin_findings(struct ranks *ranks, struct finding_policy policy, struct findings *findings);

#endif
