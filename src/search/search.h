// Explores the model's states in the order that a strategy gives, examines the cycles, and starts again on a lesson.
#ifndef AISLINN_SEARCH_SEARCH_H
#define AISLINN_SEARCH_SEARCH_H

#include "search/components.h"
#include "search/expansion.h"

// It must stay where it was initialised.
struct search {
  struct expansion expansion;
  struct components components; // over all edges, if the search has finished
  uint32_t restarts;

  // Every state was expanded and every cycle examined, with no lesson left to adopt. Only search_run sets this, and
  // without it no verdict is ok.
  bool finished;
};

// Takes the strategy.
void search_init(struct search *search, struct search_options options, struct model *model, struct findings *findings,
                 struct watch *watch, struct strategy *strategy);
void search_free(struct search *search);
void search_run(struct search *search);

#endif
