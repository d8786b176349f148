// The layouts of ranks on nodes. A program that asks about nodes is searched in full on each: see docs/platforms.md.
#ifndef AISLINN_PLATFORMS_LAYOUTS_H
#define AISLINN_PLATFORMS_LAYOUTS_H

#include "platforms/lab.h"
#include "search/search.h"

enum { MOST_LAYOUTS = 3 };

struct layouts {
  int size;
  uint64_t nodes[MOST_LAYOUTS]; // as the rule has them
  size_t count, present;
  struct location refusals[MOST_LAYOUTS]; // of those before the present one
};

// With `fixed` nodes, only that.
struct layouts layouts_list(int size, uint64_t fixed);

static inline uint64_t layouts_present(const struct layouts *layouts) {
  return layouts->nodes[layouts->present];
}

// Given the findings on the present layout: goes on to the next if the program can't run there, and says whether it
// has.
bool layouts_pass_over(struct layouts *layouts, const struct findings *findings);

// For a store that was emptied.
static inline void layouts_forget_places(struct layouts *layouts) {
  for (size_t i = 0; i < layouts->present; i++) layouts->refusals[i].stack = 0;
}

// In place of search_run. The search has the lab's model and findings.
struct searcher {
  void (*run)(void *context, const struct lab *lab, struct search *search);
  void *context;
};

// After the first search, which was on the present layout. The others are searched only with `all`.
void layouts_search_others(struct layouts *layouts, const struct lab *lab, const struct search *first, bool all,
                           struct searcher searcher);

#endif
