// Ranks as deterministic machines: step(local state, reply) gives the next local state and a list of effects. This is
// all that the model knows of them; how steps are run and cached is behind it (ranks.h).
#ifndef AISLINN_RANKS_STEPS_H
#define AISLINN_RANKS_STEPS_H

#include "protocol/rules.h"
#include "ranks/reply.h"

struct ranks;

// The local state from which all ranks start.
enum { BOOT_LOCAL = 0 };

struct step {
  uint32_t next;    // a local state
  uint32_t effects; // see ranks_effects; 0 if the step isn't known
};

struct step_request {
  int rank;
  uint32_t local, reply;
  int size; // this and the next are those of the rank's start reply
  const struct rules *rules;
};

typedef ARRAY(struct step_request) step_requests;

// An effect is a record. One of these is set on the first after each site, since the same call made twice has the
// same site.
#define EFFECT_OPENS_SITE (1U << 31)
#define EFFECT_RESUMES_SITE (1U << 30)

static inline uint32_t effect_record(uint32_t effect) {
  return effect & ~(EFFECT_OPENS_SITE | EFFECT_RESUMES_SITE);
}

uint32_t ranks_reply(struct ranks *ranks, const struct reply *reply);
struct word_list ranks_reply_words(const struct ranks *ranks, uint32_t reply);

// What the program does before it learns its rank.
struct step ranks_boot(const struct ranks *ranks);

// If the step can't be run, this stops the watch, and the step ends as undecided.
struct step ranks_step(struct ranks *ranks, struct step_request request);

// For a step that no schedule may have, and that may never end. It prints nothing, and has no effects if it takes far
// longer than all before it.
struct step ranks_attempt_step(struct ranks *ranks, struct step_request request);

// Runs a step again that ranks_step has given, and stops the watch if it goes another way.
struct step ranks_step_again(struct ranks *ranks, struct step_request request);

// For the statistics: the model has taken a step from a table of its own.
void ranks_count_cached(struct ranks *ranks);

// Says that these steps will be asked for next, in this order; with none, that no more of those will be. The array must
// live until the next call.
void ranks_announce(struct ranks *ranks, const struct step_request *requests, size_t count);

// Says that several steps may be taken from this state.
void ranks_keep(struct ranks *ranks, uint32_t local);

// The record in which the state waits or has ended.
uint32_t ranks_call(const struct ranks *ranks, uint32_t local);

// Four words that, with its call, tell the state from all others, in any explorer. They are zero if the rank has ended.
const uint32_t *ranks_local_hash(const struct ranks *ranks, uint32_t local);

// The last effect is the call.
struct word_list ranks_effects(const struct ranks *ranks, struct step step);

#endif
