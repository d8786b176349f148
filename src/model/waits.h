// Which answers the call of a rank can get: waits, tests and probes.
#ifndef AISLINN_MODEL_WAITS_H
#define AISLINN_MODEL_WAITS_H

#include "model/messages.h"

struct awaited {
  enum readiness readiness; // the least of its operations
  uint32_t laggard;         // the index of a request that has it
  bool chosen;              // the answer that is being built reports it
};

struct slot_place {
  uint32_t mark, position;
};

// The call that was last evaluated.
struct waits {
  struct wait_head head;
  struct word_list slots;
  ARRAY(struct awaited) awaited;   // by position among the slots
  ARRAY(struct slot_place) places; // by slot: valid if it has the mark
  uint32_t mark;
  enum readiness least, most;
  size_t local;    // how many were complete before the call
  bool cancelling; // a cancellation is undecided

  ARRAY(uint64_t) reported; // for answers.c
  words ranks;              // for whoever lists ranks
};

struct waits *waits_new(void);
void waits_free(struct waits *waits);

// `call` is a RECORD_WAIT.
const struct waits *waits_evaluate(struct model *model, int rank, uint32_t call);

// Where the evaluated call has the request's slot, or NONE.
static inline size_t waits_position(const struct waits *waits, const struct entry *request) {
  if (request->flags & RELEASED || request->slot >= waits->places.count) return NONE;
  struct slot_place place = waits->places.items[request->slot];
  return place.mark == waits->mark ? place.position : NONE;
}

enum readiness waits_readiness(struct model *model, int rank, const struct entry *request);

// The POLL_ flags of a call; 0 if it can't say no.
uint32_t waits_poll_flags(const struct model *model, uint32_t call);

// Whether a poll, if the rank made it now, could get a yes that can't be refused.
bool waits_can_say_yes(struct model *model, int rank, uint32_t call);

// A receive that nobody waits for fills its buffer as early as it can, so the rank's call waits while one can match,
// unless it could also end otherwise. Returns the index of such a request, or NONE.
size_t waits_released_match(struct model *model, int rank);

bool waits_forced(struct model *model, int rank, struct transition *answer);
void waits_offer(struct model *model, int rank, struct choices *choices);

// Evaluates the rank's wait, and marks what the answer reports as chosen.
void waits_choose(struct model *model, const struct transition *answer);

#endif
