// The strongly connected components of the graph, by Tarjan's method.
#ifndef AISLINN_SEARCH_COMPONENTS_H
#define AISLINN_SEARCH_COMPONENTS_H

#include "search/graph.h"

// They are numbered so that no edge leads to a higher number. Zeroed, there are none.
struct components {
  words of;     // by state
  words states; // by component
  words ends;   // by component: where its states end
  bool has_cycle;
};

// With `refusing`, edges that can be refused don't count.
void components_find(struct components *components, const struct graph *graph, bool refusing);
void components_free(struct components *components);

static inline struct word_list components_states(const struct components *components, size_t component) {
  uint32_t first = component ? components->ends.items[component - 1] : 0;
  return (struct word_list){components->states.items + first, components->ends.items[component] - first};
}

#endif
