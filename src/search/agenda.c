#include "search/agenda.h"

enum { DEEP = 1000, TURNS_PER_SHALLOW = 8 };

void agenda_free(struct agenda *agenda) {
  free(agenda->stack.states.items);
  free(agenda->queue.states.items);
}

void agenda_add(struct agenda *agenda, struct pending pending) {
  struct lane *lane = agenda->queues ? &agenda->queue : &agenda->stack;
  array_push(&lane->states, pending);
}

static bool is_empty(const struct lane *lane) {
  return lane->first == lane->states.count;
}

static void reverse_top(struct agenda *agenda) {
  struct pending *items = agenda->stack.states.items;
  for (size_t low = agenda->sorted, high = agenda->stack.states.count; low + 1 < high; low++, high--) {
    struct pending swapped = items[low];
    items[low] = items[high - 1];
    items[high - 1] = swapped;
  }
}

static struct lane *shallower_lane(struct agenda *agenda) {
  struct lane *stack = &agenda->stack, *queue = &agenda->queue;
  if (is_empty(stack) || is_empty(queue)) return is_empty(stack) ? queue : stack;
  return stack->states.items[stack->first].depth < queue->states.items[queue->first].depth ? stack : queue;
}

static bool is_shallow_turn(struct agenda *agenda) {
  const struct lane *stack = &agenda->stack;
  if (agenda->breadth_first) return true;
  if (is_empty(stack) || stack->states.items[stack->states.count - 1].depth < DEEP) return false;
  return ++agenda->turns % TURNS_PER_SHALLOW == 0 &&
         (stack->first + 1 < stack->states.count || !is_empty(&agenda->queue));
}

bool agenda_take(struct agenda *agenda, struct pending *next) {
  if (is_empty(&agenda->stack) && is_empty(&agenda->queue)) return agenda->queues = false;
  reverse_top(agenda);
  agenda->queues = is_shallow_turn(agenda);
  if (agenda->queues || is_empty(&agenda->stack)) {
    struct lane *lane = shallower_lane(agenda);
    *next = lane->states.items[lane->first++];
  } else {
    *next = agenda->stack.states.items[--agenda->stack.states.count];
  }
  agenda->sorted = agenda->stack.states.count;
  return true;
}

uint32_t agenda_least_depth(struct agenda *agenda) {
  const struct lane *lane = shallower_lane(agenda);
  return is_empty(lane) ? UINT32_MAX : lane->states.items[lane->first].depth;
}

struct pending agenda_give_away(struct agenda *agenda) {
  reverse_top(agenda);
  agenda->sorted = agenda->stack.states.count;
  struct lane *lane = shallower_lane(agenda);
  return lane->states.items[lane->first++];
}
