#include "model/steps/offers.h"

#include "model/files/file_accesses.h"
#include "model/files/file_calls.h"
#include "model/messages/matching.h"
#include "model/messages/messages.h"
#include "model/messages/probes.h"
#include "model/polling/loops.h"
#include "model/polling/polls.h"
#include "model/polling/spin.h"
#include "model/requests/waits.h"
#include "model/requests/wide.h"
#include "model/state/groups.h"
#include "model/state/threads.h"
#include "model/windows/atomics.h"
#include "model/windows/windows.h"

static struct transition only_answer(int rank) {
  return (struct transition){TRANSITION_ANSWER, 0, rank, call_group(rank), .answer.selection = SELECT_ALL};
}

static bool is_forced(struct cursor *cursor, int rank, struct transition *answer) {
  uint32_t call = view(cursor, rank)->call;
  *answer = only_answer(rank);
  switch (view(cursor, rank)->call_kind) {
  case CALL_WAIT: return waits_forced(cursor, rank) && matching_freed_receive(cursor, rank) == NONE;
  case CALL_PROBE:
    return !loops_poll_flags(cursor, call) && probes_forced(cursor, rank, call, &answer->answer) &&
           matching_freed_receive(cursor, rank) == NONE;
  case CALL_WINDOW_POLL: return !spin_is_polling(cursor, rank);
  case CALL_FILE: return file_calls_is_forced(cursor, rank);
  case CALL_START:
  case CALL_STUDY:
  case CALL_PAUSE: return true;
  case CALL_ATOMIC:
  case CALL_REST:
  case CALL_TIMED:
  case CALL_BLOCKED:
  case CALL_SWITCH:
  case CALL_NONE: return false;
  }
  UNREACHABLE();
}

// Of several threads, any can come first.
bool offers_forced_answer(struct cursor *cursor, int rank, struct transition *answer) {
  if (view(cursor, rank)->call_kind != CALL_SWITCH) return is_forced(cursor, rank, answer);
  unsigned only = 0, count = 0;
  threads_each_call(cursor, rank) {
    if (view(cursor, rank)->call_kind == CALL_BLOCKED || view(cursor, rank)->call_kind == CALL_TIMED) continue;
    only = view(cursor, rank)->focus;
    count++;
  }
  bool forced = count == 1 && threads_focus(cursor, rank, only) && is_forced(cursor, rank, answer);
  threads_focus(cursor, rank, 0);
  answer->focus = (uint16_t)only;
  return forced;
}

// For a wait or a probe.
static void offer_yes(struct cursor *cursor, int rank, uint32_t call, struct choices *choices) {
  if (record_kind(cursor->store, call) == RECORD_PROBE)
    probes_offer(cursor, rank, call, choices);
  else if (wide_covers(cursor, call))
    wide_offer(cursor, rank, call, choices);
  else
    waits_offer(cursor, rank, call, choices);
}

static void offer_parked(struct cursor *cursor, int rank, struct word_list calls, struct choices *choices) {
  for (size_t failed = 0; failed < calls.count; failed++) {
    size_t first = choices->transitions.count;
    offer_yes(cursor, rank, calls.items[failed], choices);
    while (first < choices->transitions.count)
      choices->transitions.items[first++].answer.failed_polls = (uint16_t)failed;
  }
}

static void offer_no(struct cursor *cursor, int rank, struct choices *choices, words *cut) {
  if (spin_has_news(cursor, rank))
    array_push(&choices->transitions, {TRANSITION_NEWS, 0, rank, .group = call_group(rank)});
  polls_offer_no(cursor, rank, choices, cut);
}

static void offer_wait_or_probe(struct cursor *cursor, int rank, struct choices *choices, words *cut) {
  uint32_t call = view(cursor, rank)->call;
  struct word_list parked = loops_parked_calls(cursor, rank);
  if (parked.count) {
    offer_parked(cursor, rank, parked, choices);
    polls_offer_parked(cursor, rank, choices, cut);
  } else if (matching_freed_receive(cursor, rank) == NONE) {
    if (polls_withholds_yes(cursor, rank))
      choices->open = true; // what can't end for want of that yes is no livelock
    else
      offer_yes(cursor, rank, call, choices);
    if (polls_may_say_no(cursor, rank)) offer_no(cursor, rank, choices, cut);
  }
}

static void offer_window_poll(struct cursor *cursor, int rank, struct choices *choices, words *cut) {
  if (spin_is_polling(cursor, rank))
    offer_no(cursor, rank, choices, cut);
  else
    array_push(&choices->transitions, only_answer(rank));
}

// An atomic access always sees the latest value.
static void offer_atomic(struct cursor *cursor, int rank, struct choices *choices, words *cut) {
  if (atomics_have_news(cursor, rank))
    array_push(&choices->transitions, {TRANSITION_NEWS, 0, rank, .group = call_group(rank)});
  else
    polls_offer_no(cursor, rank, choices, cut);
}

static void offer_call(struct cursor *cursor, int rank, struct choices *choices, words *cut) {
  switch (view(cursor, rank)->call_kind) {
  case CALL_WAIT:
  case CALL_PROBE: offer_wait_or_probe(cursor, rank, choices, cut); return;
  case CALL_WINDOW_POLL: offer_window_poll(cursor, rank, choices, cut); return;
  case CALL_FILE:
    if (!file_calls_must_wait(cursor, rank, NULL)) array_push(&choices->transitions, only_answer(rank));
    return;
  case CALL_ATOMIC: offer_atomic(cursor, rank, choices, cut); return;
  case CALL_REST:
  case CALL_TIMED: polls_offer_no(cursor, rank, choices, cut); return;
  case CALL_START:
  case CALL_STUDY:
  case CALL_PAUSE: array_push(&choices->transitions, only_answer(rank)); return;
  case CALL_BLOCKED:
  case CALL_NONE: return;
  case CALL_SWITCH: break; // its threads have the calls
  }
  UNREACHABLE();
}

static void offer_calls(struct cursor *cursor, int rank, struct choices *choices, words *cut) {
  threads_each_call(cursor, rank) {
    size_t first = choices->transitions.count;
    offer_call(cursor, rank, choices, cut);
    while (first < choices->transitions.count) choices->transitions.items[first++].focus = view(cursor, rank)->focus;
  }
}

// What the others then wait for in vain is no fault of its own.
static bool has_stopped_early(const struct cursor *cursor, int rank) {
  uint32_t call = view(cursor, rank)->call;
  if (!has_ended(cursor, rank)) return false;
  if (record_kind(cursor->store, call) != RECORD_EXIT) return true;
  return *(const int32_t *)record_head(cursor->store, call) && !(cursor->features & HAS_IGNORED_EXIT_STATUS);
}

void offers_list(struct cursor *cursor, struct choices *choices) {
  choices->transitions.count = 0;
  choices->groups = groups_number(cursor);
  choices->open = false;
  if (cursor->halted) return;
  words cut = {0};
  for (int rank = 0; rank < cursor->size; rank++) {
    choices->open |= has_stopped_early(cursor, rank);
    messages_offer(cursor, rank, choices);
    offer_calls(cursor, rank, choices, &cut);
    if (cursor->features & HAS_WINDOWS) windows_offer(cursor, rank, choices);
    file_accesses_offer(cursor, rank, choices);
  }
  polls_close_offers(cursor, &cut, choices);
  free(cut.items);
}
