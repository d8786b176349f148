#include "search/schedule.h"

void schedule_to(const struct graph *graph, uint32_t state, schedule *moves) {
  moves->count = 0;
  for (uint32_t at = state; at != ROOT; at = graph->nodes.items[at].parent) moves->count++;
  array_reserve(moves, moves->count);
  for (size_t i = moves->count; i--; state = graph->nodes.items[state].parent)
    moves->items[i] = (struct move){graph->nodes.items[state].choice, graph->nodes.items[state].rounds};
}

static struct follower with_role(enum cursor_role role, struct model *model, struct findings *findings,
                                 struct watch *watch) {
  return (struct follower){cursor_new(model, role, findings, watch),
                           .state = alloc_zeroed(model_width(model), sizeof(uint32_t))};
}

struct follower follower_new(struct model *model, struct findings *findings, struct watch *watch) {
  return with_role(CURSOR_FOLLOWS, model, findings, watch);
}

struct follower follower_that_learns(struct model *model, struct findings *findings, struct watch *watch) {
  return with_role(CURSOR_SEARCHES, model, findings, watch);
}

void follower_free(struct follower *follower) {
  cursor_free(follower->cursor);
  free(follower->state);
  free(follower->choices.transitions.items);
  free(follower->done.items);
}

// It goes through a saved state as the search does, so that the same transitions count as forced.
void follower_begin_move(struct follower *follower, bool chooses) {
  follower->choices.transitions.count = 0;
  if (!follower->done.count) {
    cursor_start(follower->cursor);
    return;
  }
  cursor_save(follower->cursor, follower->state);
  cursor_load(follower->cursor, follower->state, chooses);
  if (chooses) cursor_choices(follower->cursor, &follower->choices);
}

bool follower_end_move(struct follower *follower, struct move move) {
  if (move.choice != NO_CHOICE) {
    if (move.choice >= follower->choices.transitions.count) return false;
    cursor_take(follower->cursor, &follower->choices.transitions.items[move.choice]);
  }
  uint32_t rounds = 0;
  while (rounds < move.rounds && cursor_round(follower->cursor)) rounds++;
  array_push(&follower->done, {move.choice, rounds});
  return rounds == move.rounds;
}

bool follower_follow(struct follower *follower, const struct move *moves, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (cursor_interrupted(follower->cursor)) return false;
    follower_begin_move(follower, moves[i].choice != NO_CHOICE);
    if (!follower_end_move(follower, moves[i])) return false;
  }
  return true;
}

void follower_judge(struct follower *follower) {
  cursor_choices(follower->cursor, &follower->choices);
  cursor_judge(follower->cursor, &follower->choices);
}
