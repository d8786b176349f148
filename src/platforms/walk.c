#include "platforms/walk.h"

enum {
  LONGEST_STRETCH = 256, // rounds in a move
  MOST_MOVES = 1 << 18,
  MOST_REPEATS = 64,
  MOVE_WORK = 4, // a round counts 1
};

void walk_open(struct walk *walk, const struct lab *lab, json_t *lessons, bool reduces, bool learns) {
  *walk = (struct walk){.reduces = reduces, .landmark = alloc_zeroed(model_width(lab->first), sizeof(uint32_t))};
  struct run *run = &walk->run;
  run_open(run, lab, lab_first_rules(lab));
  run->findings.policy.strict = lab->findings->policy.strict;
  bool adopted = model_adopt_lessons(run->model, lessons);
  assert(adopted);
  json_decref(lessons);
  if (!learns) return;
  follower_free(&run->follower);
  run->follower = follower_that_learns(run->model, &run->findings, lab->watch);
}

void walk_close(struct walk *walk) {
  run_close(&walk->run);
  stubborn_free(&walk->stubborn);
  free(walk->alternatives.items);
  free(walk->made.items);
  free(walk->landmark);
}

void walk_restart(struct walk *walk) {
  walk->run.follower.done.count = walk->made.count = walk->position = walk->repeats = 0;
  walk->is_settled = walk->run.findings.stop = false;
}

static void list_alternatives(struct walk *walk) {
  struct follower *follower = &walk->run.follower;
  if (walk->reduces)
    stubborn_choose(&walk->stubborn, follower->cursor, &follower->choices);
  else
    stubborn_choose_all(&walk->stubborn, &follower->choices);
  static const unsigned kinds[] = {0, TRANSITION_SPINS, TRANSITION_REFUSABLE};
  walk->alternatives.count = 0;
  for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
    array_each(index, &walk->stubborn.chosen) {
      if ((follower->choices.transitions.items[*index].flags & ~TRANSITION_ASSUMES) == kinds[kind])
        array_push(&walk->alternatives, *index);
    }
    if (!kind) walk->unrefusable = walk->alternatives.count;
  }
}

// Nothing has to happen but polls that will say no for ever.
static bool is_livelock(const struct choices *choices) {
  array_each(transition, &choices->transitions) {
    if (!(transition->flags & (TRANSITION_REFUSABLE | TRANSITION_PARKED))) return false;
  }
  return !choices->open;
}

// Brent's method.
static bool has_come_round(struct walk *walk) {
  const struct follower *follower = &walk->run.follower;
  size_t size = model_width(walk->run.model) * sizeof *walk->landmark, moves = follower->done.count;
  bool has = moves > 1 && !memcmp(walk->landmark, follower->state, size);
  if (!(moves & (moves - 1))) memcpy(walk->landmark, follower->state, size);
  return has;
}

// Each time round a cycle, the plain choice is the next.
static uint32_t decide(struct walk *walk, chooser *choose, void *context) {
  size_t count = walk->alternatives.count;
  if (count == 1) return walk->alternatives.items[0];
  if (!walk->made.count) cursor_keep(walk->run.follower.cursor);
  uint32_t alternative = choose(context, walk);
  assert(alternative < count);
  if (alternative) array_push(&walk->made, {walk->position, alternative});
  walk->position++;
  return walk->alternatives.items[(alternative + (walk->unrefusable ? 0 : walk->repeats)) % count];
}

enum walk_status walk_move(struct walk *walk, chooser *choose, void *context) {
  struct follower *follower = &walk->run.follower;
  struct move move = {NO_CHOICE, walk->reduces ? LONGEST_STRETCH : 0};
  follower_begin_move(follower, walk->is_settled);
  walk->work += MOVE_WORK;
  walk->repeats += follower->done.count && has_come_round(walk);
  if (walk->repeats == MOST_REPEATS || follower->done.count == MOST_MOVES) return WALK_CUT;
  if (walk->is_settled) {
    enum ending ending = cursor_judge(follower->cursor, &follower->choices);
    if (ending != ENDING_NONE) return ending == ENDING_STOPPED ? WALK_CUT : WALK_COMPLETE;
    if (is_livelock(&follower->choices)) {
      cursor_raise_livelock(follower->cursor);
      return WALK_COMPLETE;
    }
    list_alternatives(walk);
    if (!walk->alternatives.count) return WALK_CUT;
    move.choice = decide(walk, choose, context);
  }
  walk->is_settled = !follower_end_move(follower, move) || !move.rounds;
  walk->work += follower->done.items[follower->done.count - 1].rounds;
  return cursor_interrupted(follower->cursor) || model_has_learnt(walk->run.model) ? WALK_CUT : WALK_GOES_ON;
}
