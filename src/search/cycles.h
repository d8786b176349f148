// Examines the components of a graph that nothing has to leave. See "Cycles" in docs/semantics.md.
#ifndef AISLINN_SEARCH_CYCLES_H
#define AISLINN_SEARCH_CYCLES_H

#include "search/components.h"

// What is done about a state, by whoever has it.
struct cycle_actions {
  void (*expand_fully)(void *context, uint32_t state);
  void (*report_livelock)(void *context, uint32_t state);
  bool (*must_stop)(void *context);
  void *context;
};

// For a graph in which every state is expanded. Finds its components, and says whether it is to grow.
bool cycles_examine(struct components *components, const struct graph *graph, struct cycle_actions actions);

#endif
