// Runs a search: alone until it is large, in the same way for any number of explorers, and from then on divided between
// all of them.
#ifndef AISLINN_EXPLORERS_DIVIDING_H
#define AISLINN_EXPLORERS_DIVIDING_H

#include "explorers/lead/team.h"
#include "platforms/basis.h"

// The search's model and findings are the lab's. Unless the basis is NULL, a search that becomes large sets it then.
void dividing_search(struct team *team, const struct lab *lab, struct search *search, struct basis *basis);

// Adds what the assistants have done to the report's `stats` and to the hunt's schedules, if any search was divided or
// meant to be.
void dividing_add_stats(const struct team *team, const struct search *search, json_t *stats, struct plans *plans);

#endif
