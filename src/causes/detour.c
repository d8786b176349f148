#include "causes/detour.h"

enum {
  LONGEST_STRETCH = 256, // rounds in a move
  FURTHER_CALLS = 4000,  // beyond twice as many as led from the fork to the error
  MOST_REPEATS = 8,
  NEVER = 4, // see tier_of
};

static uint32_t time_of(const struct fairness *fairness, const struct cursor *cursor, const struct transition *taken) {
  uint32_t pair = tuples_find(&fairness->pairs, (uint32_t[]){taken->rank, cursor_favoured(cursor, taken)});
  return pair == NO_TUPLE ? 0 : fairness->times.items[pair];
}

static void note_turn(struct fairness *fairness, const struct cursor *cursor, const struct transition *taken) {
  uint32_t pair = tuples_add(&fairness->pairs, (uint32_t[]){taken->rank, cursor_favoured(cursor, taken)});
  array_extend(&fairness->times, (size_t)pair + 1);
  fairness->times.items[pair] = ++fairness->now;
}

static struct fairness copy_fairness(const struct fairness *original) {
  struct fairness copy = {.now = original->now};
  tuples_init(&copy.pairs, 2);
  for (uint32_t pair = 0; pair < original->pairs.count; pair++) {
    tuples_add(&copy.pairs, tuples_get(&original->pairs, pair));
    array_push(&copy.times, original->times.items[pair]);
  }
  return copy;
}

static void free_fairness(struct fairness *fairness) {
  tuples_free(&fairness->pairs);
  free(fairness->times.items);
}

// Lower tiers go first: a poll says no only when nothing else can happen.
static int tier_of(const struct transition *transition, enum manner manner) {
  if (transition->flags & TRANSITION_PARKED) return NEVER;
  if (transition->flags & TRANSITION_REFUSABLE) return manner == MANNER_EAGER ? 1 : NEVER;
  if (transition->flags & TRANSITION_SPINS) return 3;
  return transition->kind == TRANSITION_NO || transition->kind == TRANSITION_IDLE ? 2 : 0;
}

static uint32_t prefer(const struct follower *follower, const struct fairness *fairness, enum manner manner,
                       const bool *tried) {
  uint32_t best = NO_CHOICE;
  uint64_t least = (uint64_t)NEVER << 32;
  for (uint32_t i = 0; i < follower->choices.transitions.count; i++) {
    const struct transition *transition = &follower->choices.transitions.items[i];
    uint32_t order = manner == MANNER_FIRST  ? i
                     : manner == MANNER_LAST ? UINT32_MAX - i
                                             : time_of(fairness, follower->cursor, transition);
    uint64_t cost = (uint64_t)tier_of(transition, manner) << 32 | order;
    if (cost >= least || (tried && tried[i])) continue;
    least = cost;
    best = i;
  }
  return best;
}

uint32_t fork_prefer(const struct fork *fork, enum manner manner, const bool *tried) {
  return prefer(&fork->follower, &fork->fairness, manner, tried);
}

static void begin_findings(struct fork *fork) {
  const struct findings *heard = &fork->scene->run.findings;
  findings_init_beside(&fork->unheard, heard->policy, heard);
  fork->unheard.policy.keep_going = false;
}

static bool end_move(struct follower *follower, struct fairness *fairness, struct move move) {
  if (move.choice < follower->choices.transitions.count)
    note_turn(fairness, follower->cursor, &follower->choices.transitions.items[move.choice]);
  return follower_end_move(follower, move);
}

bool fork_open(struct fork *fork, const struct scene *scene, size_t move) {
  *fork = (struct fork){.scene = scene};
  begin_findings(fork);
  fork->follower = follower_new(scene->run.model, &fork->unheard, scene->lab->watch);
  tuples_init(&fork->fairness.pairs, 2);
  const struct move *moves = scene->run.follower.done.items;
  assert(move && move <= scene->run.follower.done.count);
  for (size_t i = 0; i < move; i++) {
    follower_begin_move(&fork->follower, moves[i].choice != NO_CHOICE);
    if (!end_move(&fork->follower, &fork->fairness, moves[i]) || watch_glance(scene->lab->watch) ||
        cursor_has_halted(fork->follower.cursor))
      return false;
  }
  follower_begin_move(&fork->follower, true);
  cursor_keep(fork->follower.cursor);
  fork->calls_to_error = cursor_calls(scene->run.follower.cursor) - cursor_calls(fork->follower.cursor);
  return true;
}

void fork_close(struct fork *fork) {
  free_fairness(&fork->fairness);
  follower_free(&fork->follower);
  findings_free(&fork->unheard);
}

// It borrows the fork's follower, whose cursor knows what the program has used so far.
struct trip {
  struct fork *fork;
  enum manner manner;
  struct fairness fairness;
  uint32_t *origin, *landmark; // the fork's state, and a later one
  size_t state_size, moves, repeats;
};

// Brent's method. A state may come again a few times, since fairness then decides otherwise.
static bool goes_in_circles(struct trip *trip) {
  const uint32_t *state = trip->fork->follower.state;
  trip->repeats += !memcmp(trip->landmark, state, trip->state_size);
  trip->moves++;
  if (!(trip->moves & (trip->moves - 1))) memcpy(trip->landmark, state, trip->state_size);
  return trip->repeats > MOST_REPEATS;
}

static bool has_failed(const struct fork *fork) {
  return cursor_has_halted(fork->follower.cursor) || fork->unheard.undecided || findings_have_error(&fork->unheard);
}

// ENDING_NONE if it has come to the horizon.
static enum ending travel(struct trip *trip, uint32_t choice, uint64_t horizon) {
  struct follower *follower = &trip->fork->follower;
  for (;;) {
    bool is_settled = !end_move(follower, &trip->fairness, (struct move){choice, LONGEST_STRETCH});
    if (watch_look(trip->fork->scene->lab->watch) || has_failed(trip->fork)) return ENDING_STOPPED;
    if (cursor_calls(follower->cursor) > horizon) return ENDING_NONE;
    follower_begin_move(follower, is_settled);
    if (goes_in_circles(trip)) return ENDING_STOPPED;
    choice = prefer(follower, &trip->fairness, trip->manner, NULL);
    if (!is_settled || choice != NO_CHOICE) continue;
    bool has_ended = cursor_judge(follower->cursor, &follower->choices) == ENDING_COMPLETE;
    return has_ended && !has_failed(trip->fork) ? ENDING_COMPLETE : ENDING_STOPPED;
  }
}

// The choice that the scene has made at the fork is the last that fairness would make again.
static struct trip begin_trip(struct fork *fork, enum manner manner) {
  const struct follower *follower = &fork->follower;
  const schedule *whole = &fork->scene->run.follower.done;
  size_t size = model_width(fork->scene->run.model) * sizeof *follower->state;
  struct trip trip = {
      fork, manner, copy_fairness(&fork->fairness), alloc_zeroed(1, size), alloc_zeroed(1, size), .state_size = size};
  memcpy(trip.origin, follower->state, size);
  uint32_t failing = follower->done.count < whole->count ? whole->items[follower->done.count].choice : NO_CHOICE;
  if (failing < follower->choices.transitions.count)
    note_turn(&trip.fairness, follower->cursor, &follower->choices.transitions.items[failing]);
  return trip;
}

static void end_trip(struct trip *trip, size_t parting) {
  struct fork *fork = trip->fork;
  findings_free(&fork->unheard);
  begin_findings(fork);
  fork->follower.done.count = parting;
  cursor_load(fork->follower.cursor, trip->origin, true);
  follower_begin_move(&fork->follower, true);
  free(trip->origin);
  free(trip->landmark);
  free_fairness(&trip->fairness);
}

struct detour detour_take(struct fork *fork, uint32_t choice, enum manner manner) {
  const struct follower *follower = &fork->follower;
  struct detour detour = {.parting = follower->done.count};
  uint64_t before = cursor_calls(follower->cursor);
  struct trip trip = begin_trip(fork, manner);
  enum ending ending = travel(&trip, choice, before + 2 * fork->calls_to_error + FURTHER_CALLS);
  if (ending != ENDING_STOPPED) {
    array_each(move, &follower->done) array_push(&detour.moves, *move);
  }
  detour.calls_followed = ending == ENDING_NONE ? cursor_calls(follower->cursor) - before : 0;
  end_trip(&trip, detour.parting);
  return detour;
}
