#include "model/steps/idling.h"

#include "model/polling/loops.h"
#include "model/polling/polls.h"
#include "model/steps/answers.h"
#include "model/steps/effects.h"

enum {
  IDLE_LIMIT = 100000,
  IDLE_LIMIT_AGAIN = 1000, // once the check is incomplete anyway
  FIRST_JUMP = 10,         // a microsecond
  LAST_JUMP = 56,          // two years
};

void idling_say_no(struct cursor *cursor, const struct transition *no) {
  assert(loops_poll_flags(cursor, view(cursor, no->rank)->call));
  if (no->kind == TRANSITION_NO && !(no->flags & TRANSITION_SPINS)) polls_count_no(cursor, no->rank);
  effects_step(cursor, no->rank, answers_give(cursor, no));
}

struct idler {
  int rank;
  uint32_t jump;
  uint32_t landmark; // an earlier local state, to which it may come back
};

// Says whether the rank is still idle afterwards.
static bool idle_once(struct cursor *cursor, struct idler *idler) {
  const struct rank_state *state = view(cursor, idler->rank);
  struct transition no = {TRANSITION_NO, .rank = idler->rank};
  if (loops_poll_flags(cursor, state->call) & POLL_READ_CLOCK && idler->jump <= LAST_JUMP)
    no.clock_jump = idler->jump++;
  idling_say_no(cursor, &no);
  return state->failed_polls.count && loops_poll_flags(cursor, state->call) &&
         !polls_can_say_yes(cursor, idler->rank, state->call);
}

static void give_up(struct cursor *cursor, int rank, size_t polls) {
  state_give_up(cursor,
                alloc_format("rank %d has polled %zu times with %s while nothing else could happen; it may wait for "
                             "ever, but its state keeps changing, so that can't be proved",
                             rank, polls, state_function(cursor, view(cursor, rank)->call, "a call")),
                call_location(cursor, rank, "polls"));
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
  for (int rank = 0; rank < cursor->size; rank++)
    if (polls_is_cut(cursor, rank)) array_push(&idlers, {.rank = rank, .jump = FIRST_JUMP});
  assert(idlers.count);
  idle(cursor, idlers.items, idlers.count);
  free(idlers.items);
}
