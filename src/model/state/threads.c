#include "model/state/threads.h"

static void focus_on(struct cursor *cursor, int rank, const struct thread *thread) {
  struct rank_state *state = &cursor->rank[rank];
  state->focus = thread_head(cursor, thread->record)->number + 1;
  state->call = thread->call;
  state->call_kind = call_kind_of(cursor->store, thread->call);
  state->event = state->latest_call = thread->event;
  state->memo.waits.ready_slots = 0;
}

// The first from this number on.
static const struct thread *find(const struct cursor *cursor, int rank, unsigned number) {
  array_each(thread, &view(cursor, rank)->threads) {
    if (thread_head(cursor, thread->record)->number >= number) return thread;
  }
  return NULL;
}

bool threads_focus(struct cursor *cursor, int rank, unsigned focus) {
  struct rank_state *state = &cursor->rank[rank];
  if (state->focus) state_set_local(cursor, state, state->local);
  if (!focus) return state->call_kind != CALL_SWITCH;
  const struct thread *thread = state->call_kind == CALL_SWITCH ? find(cursor, rank, focus - 1) : NULL;
  if (!thread || thread_head(cursor, thread->record)->number != focus - 1) return false;
  focus_on(cursor, rank, thread);
  return true;
}

bool threads_focus_next(struct cursor *cursor, int rank) {
  const struct thread *thread = find(cursor, rank, view(cursor, rank)->focus);
  if (thread)
    focus_on(cursor, rank, thread);
  else
    threads_focus(cursor, rank, 0);
  return thread;
}

void threads_list(struct cursor *cursor, struct effect thread) {
  cursor->features |= HAS_THREADS;
  array_push(&cursor->listed, {thread.record, .call = thread.record});
}

void threads_end_step(struct cursor *cursor, int rank, uint32_t call) {
  struct rank_state *state = change(cursor, rank);
  array_each(thread, &cursor->listed) {
    const struct thread_head *head = thread_head(cursor, thread->record);
    if (head->status != THREAD_IN_CALL) continue;
    const struct thread *before = find(cursor, rank, head->number);
    bool has_waited = before && before->record == thread->record && state->focus != head->number + 1;
    assert(has_waited || record_kind(cursor->store, call) >= RECORD_START);
    thread->call = has_waited ? before->call : call;
    thread->event = has_waited ? before->event : state->event;
  }
  state->threads.count = 0;
  array_each(thread, &cursor->listed) deque_push(&state->threads, *thread);
  cursor->listed.count = 0;
}

struct outset threads_outset_after(const struct cursor *cursor, struct step step, uint32_t focus) {
  struct outset outset = {step.next, .call = ranks_call(cursor->model->ranks, step.next)};
  if (record_kind(cursor->store, outset.call) != RECORD_SWITCH) return outset;
  struct word_list effects = ranks_effects(cursor->model->ranks, step);
  uint32_t running = 0;
  for (size_t i = 0; i + 1 < effects.count; i++) {
    uint32_t record = effect_record(effects.items[i]);
    enum record_kind kind = record_kind(cursor->store, record);
    if (kind == RECORD_TURN) running = record_words(cursor->store, record, 0).items[0];
    if (kind >= RECORD_START) outset = (struct outset){step.next, record, running + 1};
    if (kind == RECORD_THREAD && thread_head(cursor, record)->number + 1U == focus &&
        thread_head(cursor, record)->status != THREAD_IN_CALL)
      outset = (struct outset){step.next, record, focus};
  }
  return outset;
}
