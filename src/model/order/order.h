// The order that MPI guarantees, as opposed to the order in which the search happened to take transitions.
//
// Where it matters who knows of something, that is a fact of the rank that did it. A rank learns another's facts in the
// order in which they were made, so a clock says for each rank how many of its open facts are known. Facts are dropped
// once they can't matter any more, and the clocks are renumbered: they never grow, and states still merge. Without
// facts, every clock is 0.
#ifndef AISLINN_MODEL_ORDER_ORDER_H
#define AISLINN_MODEL_ORDER_ORDER_H

#include "model/state/state.h"

uint32_t order_join(struct cursor *cursor, uint32_t left, uint32_t right);

// How many of the owner's facts the clock knows: those from this index on are unordered with it.
static inline size_t order_known(const struct cursor *cursor, uint32_t clock, int owner) {
  struct word_list counts = intern_words(&cursor->model->clocks, clock);
  return (size_t)owner < counts.count ? counts.items[owner] : 0;
}

static inline void order_learn(struct cursor *cursor, int rank, uint32_t clock) {
  if (clock) change(cursor, rank)->clock = order_join(cursor, view(cursor, rank)->clock, clock);
}

// Adds a fact that only its owner knows.
void order_add(struct cursor *cursor, int owner, struct fact fact);

// The same, in place of any that says the same: who doesn't know the old doesn't know the new.
void order_renew(struct cursor *cursor, int owner, struct fact fact);

// The index of the owner's last fact that says the same but for its observer, or of the first from some index on; or
// NONE.
size_t order_last(const struct cursor *cursor, int owner, struct fact fact);
size_t order_next(const struct cursor *cursor, int owner, struct fact fact, size_t from);

// The index of the owner's last fact with this kind and record, which must exist.
size_t order_find(const struct cursor *cursor, int owner, enum fact_kind kind, uint32_t record);

void order_drop(struct cursor *cursor, int owner, size_t index);

// Removes the facts that can't matter any more.
void order_collect(struct cursor *cursor);

// A clock also has a bit for each loose service (services/services.h) that it knows of, since those come in no order.
static inline uint32_t order_known_services(const struct cursor *cursor, uint32_t clock, int owner) {
  return (uint32_t)order_known(cursor, clock, cursor->size + owner);
}

uint32_t order_with_services(struct cursor *cursor, uint32_t clock, int owner, uint32_t services);
// Takes the bits out of every clock.
void order_forget_services(struct cursor *cursor, int owner, uint32_t services);

#endif
