// The order that MPI guarantees, as opposed to the order in which the search happened to take transitions.
//
// Where it matters who knows of something, that is a fact in its rank's FACTS. A rank learns another's facts in the
// order in which they were made, so a clock says for each rank how many of its open facts are known. Facts are dropped
// once they can't matter any more, and the clocks are renumbered: they never grow, and states still merge. Without
// facts, every clock is 0.
#ifndef AISLINN_MODEL_ORDER_H
#define AISLINN_MODEL_ORDER_H

#include "model/state.h"

// An entry's kind in FACTS. Unless noted, a fact goes once all ranks know it.
enum fact_kind {
  FACT_DROPPED,  // goes at the end of the round
  FACT_POSTED,   // a receive, for ready sends; goes when it is matched
  FACT_RECEIVED, // a buffered message of `peer` has arrived; goes when that rank knows
  FACT_ASSUMED,  // a wildcard or probe was decided as if no late message could come
  FACT_USE,      // a use of a window is over; `record` is the use
  FACT_SEEN,     // an atomic operation or a poll has read what that use wrote; goes with the use
  FACT_EXPOSED,  // MPI_Win_post with MPI_MODE_NOCHECK
  FACT_FILE,     // see files.h
};

uint32_t order_join(struct model *model, uint32_t left, uint32_t right);

// How many of the owner's facts the clock knows: those from this index on are unordered with it.
static inline size_t order_known(const struct model *model, uint32_t clock, int owner) {
  struct word_list counts = intern_words(&model->clocks, clock);
  return (size_t)owner < counts.count ? counts.items[owner] : 0;
}

static inline void order_learn(struct model *model, int rank, uint32_t clock) {
  if (clock) change(model, rank)->clock = order_join(model, model->rank[rank].clock, clock);
}

// Adds a fact that only its owner knows. Its record must not be 0.
void order_add(struct model *model, int owner, struct entry fact);

// The same, in place of any with the same kind, record and result: who doesn't know the old doesn't know the new.
void order_renew(struct model *model, int owner, struct entry fact);

// The index of the owner's last fact with this kind and record, or SIZE_MAX.
size_t order_find(const struct model *model, int owner, enum fact_kind kind, uint32_t record);

void order_drop(struct model *model, int owner, size_t index);

// Removes the facts that can't matter any more.
void order_collect(struct model *model);

#endif
