#include "search/explaining.h"

#include "findings/allowance.h"
#include "search/stored.h"

enum {
  LONGEST_WARNING = 20000, // rounds; a warning isn't worth a longer trace
  LONGEST_LAP = 2000,      // turns of all ranks in search of a livelock's cycle
};

// Each rank that has a transition which can't be refused takes one.
static void take_turns(struct follower *follower) {
  for (int next = 0; !cursor_interrupted(follower->cursor);) {
    follower_begin_move(follower, true);
    const struct transition *chosen = NULL;
    array_each(transition, &follower->choices.transitions) {
      if (transition->rank >= next && !(transition->flags & TRANSITION_REFUSABLE) &&
          (!chosen || transition->rank < chosen->rank))
        chosen = transition;
    }
    if (!chosen) return;
    next = chosen->rank + 1;
    follower_end_move(follower, (struct move){(uint32_t)(chosen - follower->choices.transitions.items), 0});
  }
}

// Any walk from a livelock stays in it. Returns the first event of the cycle that this one runs into.
static uint32_t walk_cycle(struct follower *follower, size_t width, const struct trace *trace) {
  struct tuples seen;
  tuples_init(&seen, width);
  words first_events = {0};
  uint32_t visit = 0;
  for (; first_events.count < LONGEST_LAP; take_turns(follower)) {
    cursor_save(follower->cursor, follower->state);
    visit = tuples_add(&seen, follower->state);
    if (visit < first_events.count) break;
    array_push(&first_events, trace->last_id + 1);
  }
  uint32_t event = first_events.items[first_events.count < LONGEST_LAP ? visit : 0];
  tuples_free(&seen);
  free(first_events.items);
  return event;
}

// Stops where the finding is raised.
static void trace_finding(struct follower *follower, size_t width, struct findings *findings, const schedule *moves,
                          uint32_t index) {
  struct finding *finding = findings->all.items[index];
  bool stopped = findings->stop;
  findings->stop = false;
  findings->wanted = index;
  finding->trace.brief = !finding->is_error;
  cursor_observe(follower->cursor, (struct observer){.trace = &finding->trace});
  if (follower_follow(follower, moves->items, moves->count) && !findings->stop) follower_judge(follower);
  if (finding->kind == FINDING_LIVELOCK && cursor_raise_livelock(follower->cursor)) {
    findings->stop = false;
    finding->cycle = walk_cycle(follower, width, &finding->trace);
  }
  findings->wanted = NO_FINDING;
  findings->stop = stopped;
}

void explaining_findings(struct model *model, struct findings *findings, struct watch *watch, const schedule *moves,
                         size_t first) {
  size_t length = 0;
  array_each(move, moves) length += move->rounds + 1;
  json_t *whole = NULL; // the stored schedule of those without a trace
  for (size_t index = first; index < findings->all.count; index++) {
    struct finding *finding = findings->all.items[index];
    if (finding->ignored) continue;
    struct follower follower = follower_new(model, findings, watch);
    if (finding->is_error || length <= LONGEST_WARNING)
      trace_finding(&follower, model_width(model), findings, moves, (uint32_t)index);
    bool traced = follower.done.count && !watch->reason;
    if (!traced && !whole) whole = stored_write(model, findings, moves);
    finding->schedule = traced ? stored_write(model, findings, &follower.done) : json_incref(whole);
    follower_free(&follower);
    allowance_fit(findings, finding);
  }
  json_decref(whole);
}
