// What the passes take from the first search. A large search may be divided, and then goes its own way for each number
// of explorers. So its basis is taken when it becomes large, and the passes are the same for all.
#ifndef AISLINN_PLATFORMS_BASIS_H
#define AISLINN_PLATFORMS_BASIS_H

#include "platforms/draws.h"
#include "platforms/samples.h"

// Zeroed, it hasn't been taken.
struct basis {
  json_t *lessons;
  uint64_t work, edges; // of which the passes get their shares
  size_t choices;       // on one schedule
  struct samples samples;
  bool is_early; // the search wasn't over, so draws take the place of the samples
  struct draws draws;
};

// Of a search that has finished, or of one that has paused. It must outlive their use.
void basis_take(struct basis *basis, const struct lab *lab, const struct search *search);
void basis_take_early(struct basis *basis, const struct lab *lab, const struct search *search);
void basis_free(struct basis *basis);

// As samples_next and samples_are_exhaustive.
json_t *basis_next_sample(struct basis *basis, const struct lab *lab);
bool basis_has_all_samples(const struct basis *basis);

#endif
