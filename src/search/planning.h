// Judges a state, and chooses which of its transitions the search is to take.
#ifndef AISLINN_SEARCH_PLANNING_H
#define AISLINN_SEARCH_PLANNING_H

#include "search/expansion.h"

// Returns false if the state only cuts a stretch without choices: then it has got its one edge, and there is no plan.
bool planning_choose(struct expansion *expansion, struct plan *plan, struct pending from);

// Takes all transitions of a state that has been expanded with a stubborn set.
void planning_expand_fully(struct expansion *expansion, uint32_t state);

#endif
