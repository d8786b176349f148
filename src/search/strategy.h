// A strategy holds the states that are still to be expanded, and decides which is next. All that a verdict rests on is
// outside it: the search checks at the end that it has lost no state.
#ifndef AISLINN_SEARCH_STRATEGY_H
#define AISLINN_SEARCH_STRATEGY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct expansion;

struct pending {
  uint32_t state, depth;
};

// It is the first member of each strategy's own struct.
struct strategy {
  void (*add)(struct strategy *strategy, struct pending pending);

  // Does a little work with the functions of planning.h and expansion.h, which add the new states. False if none was
  // left.
  bool (*advance)(struct strategy *strategy, struct expansion *expansion);

  // For a divided search: how many states it holds, and one of them that is likely to lead to many others.
  size_t (*count)(const struct strategy *strategy);
  struct pending (*give_away)(struct strategy *strategy);

  void (*clear)(struct strategy *strategy); // the search starts again
  void (*free)(struct strategy *strategy);
};

#endif
