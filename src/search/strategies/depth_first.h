// Searches depth first, in the order of an agenda (agenda.h).
#ifndef AISLINN_SEARCH_STRATEGIES_DEPTH_FIRST_H
#define AISLINN_SEARCH_STRATEGIES_DEPTH_FIRST_H

#include "search/strategy.h"

struct strategy *depth_first_new(void);

#endif
