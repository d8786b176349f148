// What the passes take from the first search. A large search may be divided, and then goes its own way for each number
// of explorers. So its basis is taken when it becomes large, and the passes are the same for all.
#ifndef AISLINN_PLATFORMS_BASIS_H
#define AISLINN_PLATFORMS_BASIS_H

#include "platforms/lab.h"
#include "platforms/samples.h"

// Zeroed, it hasn't been taken.
struct basis {
  json_t *lessons;
  uint64_t work, edges; // of which the passes get their shares
  size_t choices;       // on one schedule
  struct samples samples;
  json_t *early_samples; // all of them, if the search wasn't over; else NULL
};

// Of a search that has finished, and must outlive it; or of one that has paused.
void basis_take(struct basis *basis, const struct lab *lab, const struct search *search);
void basis_take_early(struct basis *basis, const struct lab *lab, const struct search *search);
void basis_free(struct basis *basis);

// As samples_next and samples_are_exhaustive.
json_t *basis_next_sample(struct basis *basis);
bool basis_has_all_samples(const struct basis *basis);

#endif
