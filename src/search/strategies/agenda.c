#include "search/strategies/agenda.h"

enum { DEEP = 1000, TURNS_PER_SHALLOW = 8 };

void agenda_free(struct agenda *agenda) {
  free(agenda->stack.states.items);
  free(agenda->queue.states.items);
}

void agenda_add(struct agenda *agenda, struct pending pending) {
  struct pending_list *list = agenda->queues ? &agenda->queue : &agenda->stack;
  array_push(&list->states, pending);
}

static void reverse_top(struct agenda *agenda) {
  struct pending *items = agenda->stack.states.items;
  for (size_t low = agenda->sorted, high = agenda->stack.states.count; low + 1 < high; low++, high--) {
    struct pending swapped = items[low];
    items[low] = items[high - 1];
    items[high - 1] = swapped;
  }
}

static struct pending_list *shallower_list(struct agenda *agenda) {
  struct pending_list *stack = &agenda->stack, *queue = &agenda->queue;
  if (pending_list_is_empty(stack) || pending_list_is_empty(queue)) return pending_list_is_empty(stack) ? queue : stack;
  return stack->states.items[stack->first].depth < queue->states.items[queue->first].depth ? stack : queue;
}

static bool is_shallow_turn(struct agenda *agenda) {
  const struct pending_list *stack = &agenda->stack;
  if (pending_list_is_empty(stack) || stack->states.items[stack->states.count - 1].depth < DEEP) return false;
  return ++agenda->turns % TURNS_PER_SHALLOW == 0 &&
         (stack->first + 1 < stack->states.count || !pending_list_is_empty(&agenda->queue));
}

bool agenda_take(struct agenda *agenda, struct pending *next) {
  if (pending_list_is_empty(&agenda->stack) && pending_list_is_empty(&agenda->queue)) return agenda->queues = false;
  reverse_top(agenda);
  agenda->queues = is_shallow_turn(agenda);
  if (agenda->queues || pending_list_is_empty(&agenda->stack)) {
    struct pending_list *list = shallower_list(agenda);
    *next = list->states.items[list->first++];
  } else {
    *next = agenda->stack.states.items[--agenda->stack.states.count];
  }
  agenda->sorted = agenda->stack.states.count;
  return true;
}

struct pending agenda_give_away(struct agenda *agenda) {
  reverse_top(agenda);
  agenda->sorted = agenda->stack.states.count;
  struct pending_list *list = shallower_list(agenda);
  return list->states.items[list->first++];
}
