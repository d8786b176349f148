#include "model/steps/moves.h"

#include "model/files/file_accesses.h"
#include "model/files/file_locks.h"
#include "model/messages/messages.h"
#include "model/order/open_uses.h"
#include "model/order/order.h"
#include "model/polling/loops.h"
#include "model/services/services.h"
#include "model/steps/answers.h"
#include "model/steps/effects.h"
#include "model/steps/footprint.h"
#include "model/steps/idling.h"
#include "model/steps/joins.h"
#include "model/steps/offers.h"
#include "model/windows/accesses.h"
#include "model/windows/grants.h"
#include "model/windows/windows.h"

enum {
  MISMATCH_ROUNDS = 64,   // for other members to arrive at a collective with a mismatch
  LARGE_STATE = 256,      // entries in a list
  COLLECTED_PER_MOVE = 2, // entries of such a list, on average
};

static bool match_forced(struct cursor *cursor) {
  bool moved = false;
  for (int rank = 0; (rank = bits_next(cursor->awake_to_match, rank, cursor->size)) < cursor->size; rank++) {
    footprint_note_rank(cursor, rank);
    moved |= messages_match_forced(cursor, rank);
    bits_clear(cursor->awake_to_match, rank);
  }
  return moved;
}

static void add_step(struct cursor *cursor, const struct transition *answer, step_requests *steps) {
  uint32_t reply = answers_give(cursor, answer);
  struct step_request step = state_request(cursor, answer->rank, view(cursor, answer->rank)->local, reply);
  if (goes_on(cursor)) array_push(steps, step);
}

// All replies are built before any step is taken, so that the steps can run side by side.
static bool answer_forced(struct cursor *cursor) {
  step_requests *steps = &cursor->departures;
  bool moved = false;
  steps->count = 0;
  for (int rank = 0; (rank = bits_next(cursor->awake_to_answer, rank, cursor->size)) < cursor->size && goes_on(cursor);
       rank++) {
    footprint_note_rank(cursor, rank);
    struct transition answer;
    if (offers_forced_answer(cursor, rank, &answer)) {
      add_step(cursor, &answer, steps);
      moved = true;
    }
    bits_clear(cursor->awake_to_answer, rank);
  }
  for (size_t i = 0; i < steps->count && goes_on(cursor); i++) {
    ranks_announce(cursor->model->ranks, steps->items + i, steps->count - i);
    effects_step(cursor, steps->items[i].rank, steps->items[i].reply);
  }
  ranks_announce(cursor->model->ranks, NULL, 0);
  return moved;
}

static bool take_forced(struct cursor *cursor) {
  if (!goes_on(cursor)) return false;
  bool moved = match_forced(cursor);
  if (cursor->features & HAS_WINDOWS) {
    moved |= windows_take_forced(cursor);
    wake_all(cursor);
  }
  if (cursor->features & HAS_FILE_ACCESSES) moved |= file_accesses_take_forced(cursor);
  return answer_forced(cursor) || moved;
}

// What it removes has no bearing on any transition or finding: it only keeps states apart.
void moves_collect(struct cursor *cursor) {
  if (!cursor->has_garbage) return;
  if (cursor->features & (HAS_WINDOWS | HAS_FILE_USES) && goes_on(cursor)) open_uses_collect(cursor);
  if (cursor->features & HAS_WINDOWS && goes_on(cursor)) windows_collect(cursor);
  order_collect(cursor);
  if (cursor->features & HAS_FILE_USES) file_locks_collect(cursor);
  size_t weight = state_weight(cursor);
  cursor->moves_until_collection = weight < LARGE_STATE ? 0 : weight / COLLECTED_PER_MOVE;
  cursor->has_garbage = false;
}

static void tidy(struct cursor *cursor) {
  if (cursor->mismatch_pending) {
    for (int i = 0; i < MISMATCH_ROUNDS && joins_mismatch_awaits_members(cursor) && take_forced(cursor);) i++;
    joins_report_mismatches(cursor);
  }
  cursor->has_garbage = cursor->features & (HAS_WINDOWS | HAS_FACTS);
  if (cursor->moves_until_collection)
    cursor->moves_until_collection--;
  else
    moves_collect(cursor);
}

bool moves_round(struct cursor *cursor) {
  if (!take_forced(cursor)) return false;
  tidy(cursor);
  return true;
}

static void take_answer(struct cursor *cursor, const struct transition *answer) {
  struct transition no = {TRANSITION_NO, TRANSITION_SPINS, .rank = answer->rank};
  if (answer->flags & TRANSITION_SERVES) services_begin(cursor, answer);
  for (unsigned i = 0; i < answer->answer.failed_polls && goes_on(cursor); i++) idling_say_no(cursor, &no);
  if (!goes_on(cursor)) return;
  uint32_t reply = answers_give(cursor, answer);
  if (goes_on(cursor)) effects_step(cursor, answer->rank, reply);
}

void moves_take(struct cursor *cursor, const struct transition *transition) {
  assert(!cursor->halted);
  if (transition->flags & TRANSITION_ASSUMES) cursor->features |= HAS_ASSUMED;
  switch (transition->kind) {
  case TRANSITION_MATCH: messages_match(cursor, transition); break;
  case TRANSITION_CANCEL: messages_cancel(cursor, transition); break;
  case TRANSITION_ANSWER: take_answer(cursor, transition); break;
  case TRANSITION_NO:
  case TRANSITION_NEWS: idling_say_no(cursor, transition); break;
  case TRANSITION_IDLE: idling_go_on(cursor); break;
  case TRANSITION_GRANT: grants_take(cursor, transition->rank, transition->epoch); break;
  case TRANSITION_ACCESS: accesses_take(cursor, transition->rank, transition->access); break;
  case TRANSITION_FILE: file_accesses_take(cursor, transition->rank, transition->access); break;
  }
  tidy(cursor);
}
