// After the search on the first platform: tries the contrary of each difference that the program has touched, at a
// bounded cost. See docs/platforms.md.
#ifndef AISLINN_PLATFORMS_PASSES_H
#define AISLINN_PLATFORMS_PASSES_H

#include "platforms/basis.h"
#include "search/search.h"

// Adds to the check's findings, and leaves in its bounds what wasn't tried.
void passes_run(const struct lab *lab, const struct search *first, struct basis *basis);

// In its place, for --platforms=first.
void passes_skip(const struct lab *lab);

// For a replay: raises a finding of this key that takes a comparison of two platforms, if the schedule has it.
void passes_repeat(const struct lab *lab, json_t *stored, const char *key);

#endif
