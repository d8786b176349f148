#include "search/stubborn.h"

#define NO_GROUP UINT32_MAX

void stubborn_free(struct stubborn *stubborn) {
  free(stubborn->chosen.items);
  free(stubborn->closure.marks.items);
  free(stubborn->closure.members.items);
  free(stubborn->sizes.items);
  free(stubborn->best.items);
}

static void reset_closure(struct closure *closure, size_t groups) {
  if (!++closure->mark) {
    closure->marks.count = 0;
    closure->mark = 1;
  }
  array_extend(&closure->marks, groups);
  closure->members.count = 0;
}

// With a closure, only the transitions of its groups.
static void list_chosen(struct stubborn *stubborn, const struct choices *choices, const struct closure *closure) {
  stubborn->chosen.count = 0;
  for (int refusable = 0; refusable <= TRANSITION_REFUSABLE; refusable++)
    for (uint32_t i = 0; i < choices->transitions.count; i++) {
      const struct transition *transition = &choices->transitions.items[i];
      if ((transition->flags & TRANSITION_REFUSABLE) == refusable &&
          (!closure || closure_has(closure, transition->group)))
        array_push(&stubborn->chosen, i);
    }
}

void stubborn_choose_all(struct stubborn *stubborn, const struct choices *choices) {
  list_chosen(stubborn, choices, NULL);
}

// Closes the seed's group, and makes that the best set if it has fewer transitions than `*size`.
static bool try_seed(struct stubborn *stubborn, struct cursor *cursor, const struct choices *choices,
                     const struct transition *seed, bool assuming, size_t *size) {
  struct closure *closure = &stubborn->closure;
  reset_closure(closure, choices->groups);
  closure->rank = seed->rank;
  need(closure, seed->group);
  size_t enabled = 0;
  for (size_t i = 0; i < closure->members.count; i++) {
    uint32_t group = closure->members.items[i];
    enabled += stubborn->sizes.items[group];
    if (enabled >= *size) return false;
    needs_add(cursor, group, assuming && !i, closure);
  }
  *size = enabled;
  words spare = stubborn->best;
  stubborn->best = closure->members;
  closure->members = spare;
  return true;
}

// A set must hold a transition that has to happen, and that makes progress.
static bool is_key(const struct transition *transition) {
  return !(transition->flags & (TRANSITION_REFUSABLE | TRANSITION_SPINS)) && transition->kind != TRANSITION_IDLE;
}

// A poll's no is a poor seed beside a yes that can be refused: that yes lets its rank run ahead, which needs no trying
// if the rank is left alone until it can't be refused.
static bool is_poor(const struct choices *choices, const struct transition *seed) {
  if (seed->kind != TRANSITION_NO || seed == choices->transitions.items || seed[-1].group != seed->group ||
      !(seed[-1].flags & TRANSITION_REFUSABLE))
    return false;
  array_each(other, &choices->transitions) {
    if (other->kind != TRANSITION_NO && is_key(other)) return true;
  }
  return false;
}

// Returns the group of the last seed that gave a smaller set, or NO_GROUP. Of the seeds that may assume, only `assumed`
// is tried without, if there is one: the others' sets would mostly be as large, and take long to close.
static uint32_t try_seeds(struct stubborn *stubborn, struct cursor *cursor, const struct choices *choices,
                          bool assuming, uint32_t assumed, size_t *size) {
  uint32_t tried = NO_GROUP, best = NO_GROUP;
  array_each(seed, &choices->transitions) {
    if (seed->group == tried || stubborn->sizes.items[seed->group] >= *size || !is_key(seed) || is_poor(choices, seed))
      continue;
    tried = seed->group;
    bool skips = assuming ? !needs_may_assume(cursor, seed)
                          : assumed != NO_GROUP && tried != assumed && needs_may_assume(cursor, seed);
    if (!skips && try_seed(stubborn, cursor, choices, seed, assuming, size)) best = tried;
  }
  return best;
}

static bool choose_service(struct stubborn *stubborn, struct cursor *cursor, const struct choices *choices) {
  struct transition *service = cursor_find_service(cursor, choices);
  if (!service) return false;
  service->flags |= TRANSITION_SERVES;
  stubborn->chosen.count = 0;
  array_push(&stubborn->chosen, (uint32_t)(service - choices->transitions.items));
  return true;
}

void stubborn_choose(struct stubborn *stubborn, struct cursor *cursor, struct choices *choices) {
  if (choose_service(stubborn, cursor, choices)) return;
  stubborn->sizes.count = 0;
  array_extend(&stubborn->sizes, choices->groups);
  array_each(transition, &choices->transitions) stubborn->sizes.items[transition->group]++;
  // Sets that assume are quick to find, and bound the others. One that needs no assumption wins a tie.
  size_t size = choices->transitions.count;
  uint32_t assumed = try_seeds(stubborn, cursor, choices, true, NO_GROUP, &size);
  size += assumed != NO_GROUP;
  if (try_seeds(stubborn, cursor, choices, false, assumed, &size) != NO_GROUP) {
    assumed = NO_GROUP;
  } else if (assumed == NO_GROUP) {
    stubborn_choose_all(stubborn, choices);
    return;
  }
  reset_closure(&stubborn->closure, choices->groups);
  array_each(group, &stubborn->best) need(&stubborn->closure, *group);
  list_chosen(stubborn, choices, &stubborn->closure);
  assert(stubborn->chosen.count && stubborn->chosen.count <= size);
  array_each(transition, &choices->transitions) {
    if (transition->group == assumed) transition->flags |= TRANSITION_ASSUMES;
  }
}
