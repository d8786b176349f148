// Expands the states in the order of their arrival, so that an error is found by the fewest choices.
#ifndef AISLINN_SEARCH_STRATEGIES_BREADTH_FIRST_H
#define AISLINN_SEARCH_STRATEGIES_BREADTH_FIRST_H

#include "search/strategy.h"

struct strategy *breadth_first_new(void);

#endif
