// Explores the model's states: decides which is expanded next, and examines the cycles.
#ifndef AISLINN_SEARCH_SEARCH_H
#define AISLINN_SEARCH_SEARCH_H

#include "search/components.h"
#include "search/dives.h"
#include "search/schedule.h"
#include "search/shortcuts.h"
#include "search/stubborn.h"

struct search_options {
  bool breadth_first, reduction;
  bool self_check;     // take no shortcut, and stop if one would have led elsewhere
  uint64_t max_states; // or 0
};

struct search {
  struct search_options options;
  struct model *model;
  struct findings *findings;
  struct watch *watch;

  struct graph graph;
  struct components components; // over all edges, if the search has finished
  bool finished;                // every state was expanded
  uint32_t depth, deepest, restarts;
  ARRAY(uint64_t) choices_by_site;

  struct dives dives;
  bool has_ended; // some schedule
  struct shortcuts shortcuts;
  struct choices choices;
  struct stubborn stubborn;
  uint32_t *state;
  schedule moves;
  size_t explained; // findings
};

void search_init(struct search *search, struct search_options options, struct model *model, struct findings *findings,
                 struct watch *watch);
void search_free(struct search *search);
void search_run(struct search *search);

static inline size_t search_states(const struct search *search) {
  return search->graph.nodes.count - 1;
}

#endif
