#include "model/steps/idling.h"

#include "model/polling/loops.h"
#include "model/polling/polls.h"
#include "model/state/threads.h"
#include "model/steps/answers.h"
#include "model/steps/effects.h"

enum {
  IDLE_LIMIT = 100000,
  IDLE_LIMIT_AGAIN = 1000, // once the check is incomplete anyway
  FIRST_JUMP = 10,         // a microsecond
  LAST_JUMP = 56,          // two years
};

void idling_say_no(struct cursor *cursor, const struct transition *no) {
  if (no->focus) threads_focus(cursor, no->rank, no->focus);
  assert(loops_poll_flags(cursor, view(cursor, no->rank)->call));
  if (no->kind == TRANSITION_NO && !(no->flags & TRANSITION_SPINS)) polls_count_no(cursor, no->rank);
  effects_step(cursor, no->rank, answers_give(cursor, no));
}

struct idler {
  int rank;
  uint32_t jump;
  uint32_t landmark; // an earlier local state, to which it may come back
};

static void say_no(struct cursor *cursor, struct idler *idler) {
  const struct rank_state *state = view(cursor, idler->rank);
  struct transition no = {TRANSITION_NO, .rank = idler->rank, .focus = state->focus};
  if (loops_poll_flags(cursor, state->call) & POLL_READ_CLOCK && idler->jump <= LAST_JUMP)
    no.clock_jump = idler->jump++;
  idling_say_no(cursor, &no);
}

// What one thread does may release another from the cycle that it was in.
static bool is_idle(struct cursor *cursor, int rank) {
  const struct rank_state *state = view(cursor, rank);
  bool idle = state->failed_polls.count, polls = false;
  threads_each_call(cursor, rank) {
    if (state->call_kind == CALL_BLOCKED) continue;
    if (!loops_poll_flags(cursor, state->call)) {
      idle &= state->focus && (state->call_kind == CALL_WAIT || state->call_kind == CALL_PROBE) &&
              !polls_can_say_yes(cursor, rank, state->call);
      continue;
    }
    polls = true;
    idle = idle && !polls_can_say_yes(cursor, rank, state->call) &&
           (!state->focus || polls_is_cut(cursor, rank) || loops_is_cyclic(cursor, rank));
  }
  return idle && polls;
}

// Each thread whose poll is cut has a turn, and the one whose time-out is the next. Says whether the rank is still idle
// afterwards.
static bool idle_once(struct cursor *cursor, struct idler *idler) {
  const struct rank_state *state = view(cursor, idler->rank);
  words due = {0};
  threads_each_call(cursor, idler->rank) {
    bool is_later = state->call_kind == CALL_TIMED && thread_head(cursor, state->call)->place;
    if (!state->focus || (polls_may_idle(cursor, idler->rank) && !is_later)) array_push(&due, state->focus);
  }
  bool idle = due.count;
  for (size_t i = 0; i < due.count && idle && goes_on(cursor); i++) {
    if (threads_focus(cursor, idler->rank, due.items[i]) && loops_poll_flags(cursor, state->call))
      say_no(cursor, idler);
    idle = is_idle(cursor, idler->rank);
  }
  free(due.items);
  return idle;
}

// Leaves the focus on it.
static bool has_cut_poll(struct cursor *cursor, int rank) {
  threads_each_call(cursor, rank) {
    if (polls_may_idle(cursor, rank)) return true;
  }
  return false;
}

static void give_up(struct cursor *cursor, int rank, size_t polls) {
  if (view(cursor, rank)->call_kind == CALL_SWITCH) has_cut_poll(cursor, rank);
  state_give_up(cursor,
                alloc_format("rank %d has polled %zu times with %s while nothing else could happen; it may wait for "
                             "ever, but its state keeps changing, so that can't be proved",
                             rank, polls, state_function(cursor, view(cursor, rank)->call, "a loop")),
                call_location(cursor, rank, "polls"));
  threads_focus(cursor, rank, 0);
  cursor->features |= HAS_GIVEN_UP_POLLING;
}

// The ranks poll in turn, until a turn in which one does something else, or until all have gone round a cycle (Brent's
// method).
static void idle(struct cursor *cursor, struct idler *idlers, size_t count) {
  bool again = cursor->features & HAS_GIVEN_UP_POLLING && cursor->role != CURSOR_FOLLOWS;
  size_t limit = again ? IDLE_LIMIT_AGAIN : IDLE_LIMIT;
  for (size_t polls = 1; polls <= limit; polls++) {
    size_t returned = 0;
    bool still_idle = true;
    for (struct idler *idler = idlers; idler < idlers + count && goes_on(cursor); idler++) {
      if (!(polls & (polls - 1))) idler->landmark = view(cursor, idler->rank)->local;
      still_idle &= idle_once(cursor, idler);
      returned += idler->landmark == view(cursor, idler->rank)->local;
    }
    if (!still_idle || !goes_on(cursor) || returned == count || watch_glance(cursor->watch)) return;
  }
  give_up(cursor, idlers->rank, limit);
}

void idling_go_on(struct cursor *cursor) {
  ARRAY(struct idler) idlers = {0};
  for (int rank = 0; rank < cursor->size; rank++) {
    if (has_cut_poll(cursor, rank)) array_push(&idlers, {.rank = rank, .jump = FIRST_JUMP});
    threads_focus(cursor, rank, 0);
  }
  assert(idlers.count);
  idle(cursor, idlers.items, idlers.count);
  free(idlers.items);
}
