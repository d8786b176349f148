// Explores the model's states in the order that a strategy gives, examines the cycles, and starts again on a lesson.
#ifndef AISLINN_SEARCH_SEARCH_H
#define AISLINN_SEARCH_SEARCH_H

#include "search/components.h"
#include "search/expansion.h"

struct extent {
  uint64_t states, transitions, calls;
  uint32_t depth, deepest;
};

// It must stay where it was initialised.
struct search {
  struct expansion expansion;
  struct components components; // over all edges, if the search has finished
  uint32_t restarts;
  bool has_paused;

  // Explorers have taken it over. Its graph is what it had until then; or once they have finished, all their nodes and
  // edges, but with no state's words and no way to it.
  bool is_divided;
  struct extent divided;

  // Every state was expanded and every cycle examined, with no lesson left to adopt. Only search_finish sets this, and
  // without it no verdict is ok.
  bool finished;
};

// Takes the strategy.
void search_init(struct search *search, struct search_options options, struct model *model, struct findings *findings,
                 struct watch *watch, struct strategy *strategy);
void search_free(struct search *search);

// It pauses at so many states, unless that is 0, and goes on from there if it is run again.
void search_run_until(struct search *search, uint64_t states);

static inline void search_run(struct search *search) {
  search_run_until(search, 0);
}

// For a graph whose cycles have been examined.
void search_finish(struct search *search);

struct extent search_extent(const struct search *search);

#endif
