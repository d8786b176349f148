// Some schedules of a finished search: first the earliest that came to an end, then others from all over its graph.
#ifndef AISLINN_PLATFORMS_SAMPLES_H
#define AISLINN_PLATFORMS_SAMPLES_H

#include "search/search.h"

// The way to a state, and then one of its edges, or NO_CHOICE.
struct sample {
  uint32_t state, branch;
};

struct samples {
  const struct expansion *expansion;
  ARRAY(struct sample) all;
  size_t stride; // one in so many edges has a sample
  size_t taken;
  uint64_t rounds; // of those taken
};

struct samples samples_of(const struct search *search);
void samples_free(struct samples *samples);

// On the first.
size_t samples_choices(const struct samples *samples);

// The next, in its stored form, which the caller owns; or NULL.
json_t *samples_next(struct samples *samples);

// Says whether those taken have passed along every edge.
bool samples_are_exhaustive(const struct samples *samples);

#endif
