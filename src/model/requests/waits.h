// Which answers a RECORD_WAIT can get: those of the wait and test families, and of every blocking call.
#ifndef AISLINN_MODEL_REQUESTS_WAITS_H
#define AISLINN_MODEL_REQUESTS_WAITS_H

#include "model/state/state.h"

// The operations in one of the call's slots.
struct awaited {
  enum readiness readiness; // of all together
  uint32_t laggard;         // the index of a request that has it
  bool chosen;              // the answer that is being built reports it
};

struct slot_place {
  uint32_t mark, position;
};

// The call that was last evaluated.
struct waits {
  enum wait_mode mode;
  bool is_test;
  struct word_list slots;
  ARRAY(struct awaited) awaited;   // by position among the slots
  ARRAY(struct slot_place) places; // by slot: valid if it has the mark
  uint32_t mark;
  enum readiness of_all, of_any;
  size_t complete_before; // how many requests were complete before the call
  bool cancelling;        // a cancellation is undecided
};

struct waits *waits_new(void);
void waits_free(struct waits *waits);

// `call` is the rank's, or one that it would come to.
const struct waits *waits_evaluate(struct cursor *cursor, int rank, uint32_t call);

// The same, and marks what the answer reports as chosen.
const struct waits *waits_choose(struct cursor *cursor, int rank, uint32_t call, struct answer answer);

// Where the evaluated call has the request's slot, or NONE.
static inline size_t waits_position(const struct waits *waits, const struct request *request) {
  if (request->freed || request->slot >= waits->places.count) return NONE;
  struct slot_place place = waits->places.items[request->slot];
  return place.mark == waits->mark ? place.position : NONE;
}

// Whether the evaluated call's requests are better looked up by their slots than found among all.
static inline bool waits_are_for_few(const struct waits *waits, const request_list *requests) {
  return requests->count > 16 * (waits->slots.count + 1);
}

// Of the evaluated call: how far it is from a yes.
static inline enum readiness waits_readiness(const struct waits *waits) {
  return waits->mode == WAIT_ALL ? waits->of_all : waits->of_any;
}

// The call's POLL_ flags; 0 if it can't say no.
uint32_t waits_poll_flags(const struct cursor *cursor, uint32_t call);

// Whether the rank's call has only one answer, now and later.
bool waits_forced(struct cursor *cursor, int rank);

// Offers each yes.
void waits_offer(struct cursor *cursor, int rank, uint32_t call, struct choices *choices);
// Offers one, unless it is blocked.
void waits_add_answer(struct choices *choices, int rank, enum readiness readiness, enum selection selection,
                      uint32_t which);

#endif
