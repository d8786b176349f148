#include "search/schedule.h"

enum {
  LONGEST_WARNING = 20000, // rounds; a warning isn't worth a longer trace
  LONGEST_LAP = 2000,      // turns of all ranks in search of a livelock's cycle
};

void schedule_to(const struct graph *graph, uint32_t state, schedule *moves) {
  moves->count = 0;
  for (uint32_t at = state; at != ROOT; at = graph->nodes.items[at].parent) moves->count++;
  array_reserve(moves, moves->count);
  for (size_t i = moves->count; i--; state = graph->nodes.items[state].parent)
    moves->items[i] = (struct move){graph->nodes.items[state].choice, graph->nodes.items[state].rounds};
}

struct follower {
  struct model *model;
  uint32_t *state;
  struct choices choices;
  schedule done; // the moves so far, up to the round that was interrupted
};

static struct follower follower_new(struct model *model) {
  return (struct follower){model, .state = alloc_zeroed(model_width(model), sizeof(uint32_t))};
}

static void follower_free(struct follower *follower) {
  free(follower->state);
  free(follower->choices.transitions.items);
  free(follower->done.items);
}

// It goes through a stored state as the search does, so that the same transitions count as forced.
static bool choose(struct follower *follower, uint32_t choice) {
  model_save(follower->model, follower->state);
  model_load(follower->model, follower->state, choice != NO_CHOICE);
  if (choice == NO_CHOICE) return true;
  model_choices(follower->model, &follower->choices);
  if (choice >= follower->choices.transitions.count) return false;
  model_take(follower->model, &follower->choices.transitions.items[choice]);
  return true;
}

static bool follow_move(struct follower *follower, struct move move) {
  if (!follower->done.count)
    model_start(follower->model);
  else if (!choose(follower, move.choice))
    return false;
  uint32_t rounds = 0;
  while (rounds < move.rounds && model_round(follower->model)) rounds++;
  array_push(&follower->done, {move.choice, rounds});
  model_label(follower->model)->count = 0;
  return rounds == move.rounds;
}

static bool follow(struct follower *follower, const schedule *moves) {
  array_each(move, moves) {
    if (model_interrupted(follower->model) || !follow_move(follower, *move)) return false;
  }
  return true;
}

// Each rank that has a transition which can't be refused takes one, and a round follows.
static void take_turns(struct follower *follower) {
  for (int next = 0;;) {
    model_choices(follower->model, &follower->choices);
    const struct transition *chosen = NULL;
    array_each(transition, &follower->choices.transitions) {
      if (transition->rank >= next && !(transition->flags & TRANSITION_REFUSABLE) &&
          (!chosen || transition->rank < chosen->rank))
        chosen = transition;
    }
    if (!chosen) return;
    next = chosen->rank + 1;
    follow_move(follower, (struct move){(uint32_t)(chosen - follower->choices.transitions.items), 0});
  }
}

// Any walk from a livelock stays in it. Returns the first event of the cycle that this one runs into.
static uint32_t walk_cycle(struct follower *follower, const struct trace *trace) {
  struct tuples seen;
  tuples_init(&seen, model_width(follower->model));
  words first_events = {0};
  uint32_t visit = 0;
  for (; first_events.count < LONGEST_LAP; take_turns(follower)) {
    model_save(follower->model, follower->state);
    visit = tuples_add(&seen, follower->state);
    if (visit < first_events.count) break;
    array_push(&first_events, trace->last_id + 1);
  }
  uint32_t event = first_events.items[first_events.count < LONGEST_LAP ? visit : 0];
  tuples_free(&seen);
  free(first_events.items);
  return event;
}

static json_t *store_schedule(const struct model *model, const schedule *moves) {
  json_t *stored = json_array();
  array_each(move, moves) {
    json_array_append_new(stored, json_integer(move->choice == NO_CHOICE ? -1 : (json_int_t)move->choice));
    json_array_append_new(stored, json_integer(move->rounds));
  }
  return json_pack("{soso}", "moves", stored, "lessons", model_lessons(model));
}

static void trace_finding(struct follower *follower, struct findings *findings, const schedule *moves, uint32_t index) {
  struct finding *finding = findings->all.items[index];
  bool stopped = findings->stop;
  findings->stop = false;
  findings->wanted = index;
  finding->trace.brief = !finding->is_error;
  model_observe(follower->model, (struct observer){.trace = &finding->trace});
  if (follow(follower, moves) && !findings->stop) {
    model_choices(follower->model, &follower->choices);
    model_judge(follower->model, &follower->choices);
  }
  if (finding->kind == FINDING_LIVELOCK && model_livelock(follower->model)) {
    findings->stop = false;
    finding->cycle = walk_cycle(follower, &finding->trace);
  }
  model_observe(follower->model, (struct observer){0});
  findings->wanted = NO_FINDING;
  findings->stop = stopped;
}

void schedule_explain(struct model *model, struct findings *findings, const schedule *moves, uint32_t index) {
  struct finding *finding = findings->all.items[index];
  size_t length = 0;
  array_each(move, moves) length += move->rounds + 1;
  struct follower follower = follower_new(model);
  if (finding->is_error || length <= LONGEST_WARNING) trace_finding(&follower, findings, moves, index);
  finding->schedule = store_schedule(model, follower.done.count && !model_is_stopped(model) ? &follower.done : moves);
  follower_free(&follower);
}

bool schedule_follow_stored(struct model *model, const json_t *stored) {
  const json_t *numbers = json_object_get(stored, "moves");
  if (!json_array_size(numbers) || !model_adopt_lessons(model, json_object_get(stored, "lessons"))) return false;
  schedule moves = {0};
  for (size_t i = 0; i + 1 < json_array_size(numbers); i += 2)
    array_push(&moves, {(uint32_t)json_integer_value(json_array_get(numbers, i)),
                        (uint32_t)json_integer_value(json_array_get(numbers, i + 1))});
  struct follower follower = follower_new(model);
  bool followed = follow(&follower, &moves);
  follower_free(&follower);
  free(moves.items);
  return followed;
}
