// A strategy that gives up when it has spent its budget. It follows one schedule as far as it meets new states, and
// then goes back to the earliest choice that is left: depth first would spend all on the last few, and never let an
// early time-out expire.
#ifndef AISLINN_PLATFORMS_BUDGET_H
#define AISLINN_PLATFORMS_BUDGET_H

#include "platforms/lab.h"
#include "search/strategy.h"

struct budget {
  uint64_t work, edges; // either ends the search, once a schedule has ended
  uint64_t most_work;   // ends it in any case
  bool has_ended;       // set when a schedule has
};

// The budget must outlive the strategy. It counts from now.
struct strategy *budget_strategy(const struct lab *lab, struct budget *budget);

#endif
