// The states that a depth-first search is still to expand, and which of them is next.
//
// Depth first, the search keeps few snapshots and soon reaches an end. But where a program can go on for ever, one
// dive would hide every other schedule, so a deep search gives a share of its turns to the shallowest states.
#ifndef AISLINN_SEARCH_STRATEGIES_AGENDA_H
#define AISLINN_SEARCH_STRATEGIES_AGENDA_H

#include "search/strategy.h"
#include "support/array.h"

struct pending_list {
  ARRAY(struct pending) states;
  size_t first;
};

static inline size_t pending_list_count(const struct pending_list *list) {
  return list->states.count - list->first;
}

static inline bool pending_list_is_empty(const struct pending_list *list) {
  return list->first == list->states.count;
}

// Zeroed, it is empty.
struct agenda {
  struct pending_list stack, queue;
  bool queues;   // what is added goes to the queue
  size_t sorted; // the stack above this is still in the order of adding
  uint32_t turns;
};

void agenda_free(struct agenda *agenda);

// Those that are added after one agenda_take are taken in the order of adding.
void agenda_add(struct agenda *agenda, struct pending pending);
bool agenda_take(struct agenda *agenda, struct pending *next);

static inline size_t agenda_count(const struct agenda *agenda) {
  return pending_list_count(&agenda->stack) + pending_list_count(&agenda->queue);
}

// A shallow one.
struct pending agenda_give_away(struct agenda *agenda);

#endif
