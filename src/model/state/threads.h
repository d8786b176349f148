// A rank that waits in a RECORD_SWITCH has a call for each of its threads. The rooms know of one call for each rank, so
// whoever asks them first gives one thread the *focus*: its call then stands in for the rank's. A focus is the thread's
// number and 1, or 0 for the rank's own call. It is no part of the state, and goes when the rank takes a step.
#ifndef AISLINN_MODEL_STATE_THREADS_H
#define AISLINN_MODEL_STATE_THREADS_H

#include "model/state/state.h"

static inline const struct thread_head *thread_head(const struct cursor *cursor, uint32_t record) {
  return record_head(cursor->store, record);
}

// False if the rank has no such call.
bool threads_focus(struct cursor *cursor, int rank, unsigned focus);

// Moves the focus on to the next thread. At the end it returns false, and the rank has its own call again.
bool threads_focus_next(struct cursor *cursor, int rank);

static inline bool threads_focus_first(struct cursor *cursor, int rank) {
  if (view(cursor, rank)->focus) threads_focus(cursor, rank, 0);
  return view(cursor, rank)->call_kind != CALL_SWITCH || threads_focus_next(cursor, rank);
}

// Runs a statement for each of the rank's calls. If it leaves the loop, the focus stays.
#define threads_each_call(cursor, rank)                                                                                \
  for (bool more = threads_focus_first(cursor, rank); more;                                                            \
       more = view(cursor, rank)->focus && threads_focus_next(cursor, rank))

// Applies a RECORD_THREAD, and once a step's effects are over, all of them. `call` is the record before the last, and
// the rank still has the focus of the step's reply.
void threads_list(struct cursor *cursor, struct effect thread);
void threads_end_step(struct cursor *cursor, int rank, uint32_t call);

// A call, in a state that the rank may only be going to have.
struct outset {
  uint32_t local, call;
  uint32_t focus;
};

static inline struct outset threads_outset(const struct cursor *cursor, int rank) {
  const struct rank_state *state = view(cursor, rank);
  return (struct outset){state->local, state->call, state->focus};
}

// Where a step leaves the thread that has made its last call, or else the one with this focus.
struct outset threads_outset_after(const struct cursor *cursor, struct step step, uint32_t focus);

// Begins a reply.
static inline void threads_address(struct reply *reply, uint32_t focus) {
  if (focus) reply_add(reply, &(uint32_t){focus - 1}, sizeof focus);
}

#endif
