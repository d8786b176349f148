// Ranks as deterministic machines: step(local state, reply) gives the next local state and a list of effects. Each
// distinct step runs under Valgrind once, and is answered from a cache ever after.
#ifndef AISLINN_RANKS_RANKS_H
#define AISLINN_RANKS_RANKS_H

#include "ranks/cache.h"
#include "ranks/decode.h"
#include "ranks/lanes.h"

struct ranks {
  struct store *store;
  struct pool pool;
  struct decoder decoder;
  struct places *places;
  bool self_check;
  void (*on_text)(void *context, int rank, uint32_t record); // for each step that is new; may be NULL
  void *context;

  struct cache cache;
  struct intern replies, effects;
  struct lanes lanes;
  struct step boot;
  uint64_t steps_run, steps_cached;
  uint64_t novelty; // see ranks_meet_new_steps
  uint64_t savings; // for moving states between workers
};

// Boots the program. On failure, ranks->pool.failure says why; ranks_free is due either way.
bool ranks_init(struct ranks *ranks, struct store *store, const struct launch *launch, struct watch *watch, int workers,
                const uint32_t streams[STREAMS]);
void ranks_free(struct ranks *ranks);

static inline uint32_t ranks_reply(struct ranks *ranks, const struct reply *reply) {
  return intern_add_words(&ranks->replies, reply->words.items, reply->words.count);
}

// If the step can't be run, this stops the watch, and the step ends as undecided.
struct step ranks_step(struct ranks *ranks, int rank, uint32_t local, uint32_t reply);

// Says that this step will be asked for next on its worker, which may start on it.
void ranks_prefetch(struct ranks *ranks, int rank, uint32_t local, uint32_t reply);

// Whether a new step has lately been asked for every few times that this was. It doesn't depend on the workers.
bool ranks_meet_new_steps(struct ranks *ranks);

// Says that this step will be asked for after those that were foreseen before it. It goes to the lane's worker, if
// that has the state or can get it cheaply. No result depends on any of this.
void ranks_foresee(struct ranks *ranks, int rank, struct origin from, unsigned lane);

// Says that several steps may be taken from this state.
void ranks_keep(struct ranks *ranks, uint32_t local);

// The record in which the state waits or has ended.
static inline uint32_t ranks_call(const struct ranks *ranks, uint32_t local) {
  return cache_call(&ranks->cache, local);
}

// Records, with the flags of decode.h. The last is the call.
static inline struct word_list ranks_effects(const struct ranks *ranks, struct step step) {
  return intern_words(&ranks->effects, step.effects);
}

// Makes ranks->places know the libraries that were loaded since the boot.
void ranks_refresh_places(struct ranks *ranks);

#endif
