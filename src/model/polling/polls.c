#include "model/polling/polls.h"

#include "model/messages/probes.h"
#include "model/polling/loops.h"
#include "model/polling/spin.h"
#include "model/requests/waits.h"
#include "model/state/groups.h"
#include "model/windows/atomics.h"

enum {
  MOST_POLLS = 256,   // different ones in a row that are counted each on its own
  TIME_OUT_JUMP = 47, // a day and a half
};

bool polls_can_say_yes(struct cursor *cursor, int rank, uint32_t call) {
  switch (call_kind_of(cursor->store, call)) {
  case CALL_WAIT: return waits_readiness(waits_evaluate(cursor, rank, call)) == READY;
  case CALL_PROBE: return probes_can_find(cursor, rank, call);
  case CALL_WINDOW_POLL: return spin_has_news(cursor, rank);
  case CALL_ATOMIC: return atomics_have_news(cursor, rank);
  case CALL_REST:
  case CALL_TIMED: return false;
  case CALL_START:
  case CALL_FILE:
  case CALL_STUDY:
  case CALL_BLOCKED:
  case CALL_SWITCH:
  case CALL_PAUSE:
  case CALL_NONE: break; // these are no polls
  }
  UNREACHABLE();
}

bool polls_may_say_no(const struct cursor *cursor, int rank) {
  const struct rank_state *state = view(cursor, rank);
  return loops_poll_flags(cursor, state->call) &&
         !(state->call_kind == CALL_PROBE && probes_must_find(cursor, rank, state->call));
}

static struct failed_poll *failures_of_call(const struct cursor *cursor, int rank) {
  array_each(poll, &view(cursor, rank)->failed_polls) {
    if (poll->call == loops_poll_name(cursor, view(cursor, rank)->call)) return poll;
  }
  return NULL;
}

// How many more nos than --max-polls the platform gives the rank's poll.
static uint32_t extra_nos(const struct cursor *cursor, int rank) {
  const struct rules *rules = &cursor->model->options.rules;
  enum call_kind kind = view(cursor, rank)->call_kind;
  if (!(rules->timed_polls | rules->failed_polls) || (kind != CALL_WAIT && kind != CALL_PROBE)) return 0;
  return (uint32_t)(loops_poll_flags(cursor, view(cursor, rank)->call) & POLL_READ_CLOCK ? rules->timed_polls
                                                                                         : rules->failed_polls);
}

static bool is_spent(const struct cursor *cursor, int rank, const struct failed_poll *failed) {
  return failed->times > cursor->model->options.max_polls + extra_nos(cursor, rank);
}

// The second no, since a loop may note its start after the first.
static bool times_out(const struct cursor *cursor, int rank) {
  if (!cursor->model->options.rules.timed_polls || !extra_nos(cursor, rank)) return false;
  const struct failed_poll *failed = failures_of_call(cursor, rank);
  return failed && failed->times == 1 && loops_poll_flags(cursor, view(cursor, rank)->call) & POLL_READ_CLOCK;
}

// The no that lets the rank leave its loop is a choice, so that a loop around this one isn't denied its yes for ever.
bool polls_withholds_yes(const struct cursor *cursor, int rank) {
  return extra_nos(cursor, rank) && polls_may_say_no(cursor, rank) && loops_repeats(cursor, rank) &&
         !loops_is_cyclic(cursor, rank) && !polls_is_cut(cursor, rank) && !times_out(cursor, rank);
}

bool polls_is_cut(const struct cursor *cursor, int rank) {
  const struct rank_state *state = view(cursor, rank);
  if (state->call_kind == CALL_TIMED) return true;
  const struct failed_poll *failed = failures_of_call(cursor, rank);
  bool spent = failed ? is_spent(cursor, rank, failed) : state->failed_polls.count == MOST_POLLS;
  return spent && polls_may_say_no(cursor, rank) && !loops_is_cyclic(cursor, rank);
}

static bool awaits_clock(const struct cursor *cursor, int rank) {
  if (!cursor->model->options.rules.still_clock) return false;
  struct word_list calls = loops_calls(cursor, rank);
  bool reads = false;
  for (size_t i = 0; i < calls.count; i++) reads |= loops_poll_flags(cursor, calls.items[i]) & POLL_READ_CLOCK;
  return reads && polls_may_say_no(cursor, rank) &&
         (loops_parked_calls(cursor, rank).count || loops_is_cyclic(cursor, rank));
}

bool polls_may_idle(const struct cursor *cursor, int rank) {
  return polls_is_cut(cursor, rank) || awaits_clock(cursor, rank);
}

static void note_idler(const struct cursor *cursor, int rank, words *cut) {
  array_push(cut, (uint32_t)rank);
  array_push(cut, view(cursor, rank)->focus);
}

void polls_offer_parked(const struct cursor *cursor, int rank, struct choices *choices, words *cut) {
  if (awaits_clock(cursor, rank)) note_idler(cursor, rank, cut);
  array_push(&choices->transitions,
             {TRANSITION_NO, TRANSITION_SPINS | TRANSITION_PARKED, rank, .group = call_group(rank)});
}

void polls_count_no(struct cursor *cursor, int rank) {
  struct rank_state *state = change(cursor, rank);
  struct failed_poll *failed = failures_of_call(cursor, rank);
  if (failed && !is_spent(cursor, rank, failed)) failed->times++;
  if (!failed && state->failed_polls.count < MOST_POLLS)
    deque_push(&state->failed_polls, {loops_poll_name(cursor, state->call), 1});
}

void polls_offer_no(const struct cursor *cursor, int rank, struct choices *choices, words *cut) {
  bool is_cut = polls_is_cut(cursor, rank);
  if (is_cut || awaits_clock(cursor, rank)) note_idler(cursor, rank, cut);
  if (is_cut) return;
  uint8_t flags = loops_is_cyclic(cursor, rank) ? TRANSITION_SPINS : 0;
  array_push(&choices->transitions, {TRANSITION_NO, flags, rank, call_group(rank),
                                     .clock_jump = !flags && times_out(cursor, rank) ? TIME_OUT_JUMP : 0});
}

static bool cycle_can_say_yes(struct cursor *cursor, const struct transition *no) {
  threads_focus(cursor, no->rank, no->focus);
  struct outset first = threads_outset(cursor, no->rank), at = first;
  bool can;
  do {
    can = loops_poll_flags(cursor, at.call) && polls_can_say_yes(cursor, no->rank, at.call);
    if (!can) at = threads_outset_after(cursor, loops_peek(cursor, no->rank, at), at.focus);
  } while (!can && at.local != first.local && !is_interrupted(cursor));
  threads_focus(cursor, no->rank, 0);
  return can;
}

static bool something_can_happen(struct cursor *cursor, const struct choices *choices) {
  array_each(transition, &choices->transitions) {
    if (transition->flags & (TRANSITION_REFUSABLE | TRANSITION_PARKED)) continue;
    if (!(transition->flags & TRANSITION_SPINS) || cycle_can_say_yes(cursor, transition)) return true;
  }
  return false;
}

// A rank that polls all alone loses no schedule by going on, so that is no bound.
void polls_close_offers(struct cursor *cursor, const words *cut, struct choices *choices) {
  if (!cut->count) return;
  bool idles = !choices->open && !something_can_happen(cursor, choices);
  bool alone = idles && cut->count == 2 && !choices->transitions.count;
  for (size_t i = 0; i < cut->count && !alone; i += 2) {
    int rank = (int)cut->items[i];
    threads_focus(cursor, rank, cut->items[i + 1]);
    findings_bound(cursor->findings,
                   view(cursor, rank)->call_kind == CALL_TIMED ? BOUND_THREAD_TIME_OUTS : BOUND_POLLING,
                   call_location(cursor, rank, "polls"), NULL);
    threads_focus(cursor, rank, 0);
  }
  int first = (int)cut->items[0];
  if (idles) array_push(&choices->transitions, {TRANSITION_IDLE, 0, first, .group = call_group(first)});
  choices->open |= !idles;
}
