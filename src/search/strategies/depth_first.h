// Searches depth first, and spreads into dives (dives.h) once that can keep several workers busy. While a dive's next
// state waits for its turn, the steps that it will begin with are given to the dive's worker.
#ifndef AISLINN_SEARCH_STRATEGIES_DEPTH_FIRST_H
#define AISLINN_SEARCH_STRATEGIES_DEPTH_FIRST_H

#include "ranks/ranks.h"
#include "search/strategy.h"

struct strategy *depth_first_new(struct ranks *ranks);

#endif
