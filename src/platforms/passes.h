// After the search on the first platform: tries the contrary of each difference that the program has touched, at a
// bounded cost. See docs/platforms.md.
#ifndef AISLINN_PLATFORMS_PASSES_H
#define AISLINN_PLATFORMS_PASSES_H

#include "platforms/basis.h"
#include "search/search.h"

// Hears of the first pass's rules, just before it.
struct herald {
  void (*announce)(void *context, struct rules rules);
  void *context;
};

// During the first search: those rules, as far as it has come. False if they can't be told before its end.
bool passes_foresee(const struct lab *lab, struct rules *rules);

// Adds to the check's findings, and leaves in its bounds what wasn't tried.
void passes_run(const struct lab *lab, const struct search *first, struct basis *basis, struct herald herald);

// In its place, for --platforms=first.
void passes_skip(const struct lab *lab);

// For a replay: raises a finding of this key that takes a comparison of two platforms, if the schedule has it.
void passes_repeat(const struct lab *lab, json_t *stored, const char *key);

#endif
