// The samples of a large search, whose graph differs with its explorers: the plain schedule, and then random ones.
#ifndef AISLINN_PLATFORMS_DRAWS_H
#define AISLINN_PLATFORMS_DRAWS_H

#include "platforms/lab.h"

// Zeroed, none has been drawn.
struct draws {
  unsigned short random[3];
  size_t taken;
  uint64_t work; // of those
};

// The next, in its stored form, which the caller owns; or NULL. It depends only on the lessons and the lab's rules.
json_t *draws_next(struct draws *draws, const struct lab *lab, json_t *lessons, bool reduces);

#endif
