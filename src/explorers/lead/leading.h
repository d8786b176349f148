// Leads a divided search: begins its stints, hears the explorers, and examines the cycles of their graph.
#ifndef AISLINN_EXPLORERS_LEAD_LEADING_H
#define AISLINN_EXPLORERS_LEAD_LEADING_H

#include "explorers/lead/team.h"
#include "platforms/lab.h"
#include "search/search.h"

// Takes over a search that has paused, and whose model and findings are the lab's. Returns NULL if it has finished, or
// has stopped as it would have alone. Otherwise it can't be divided, for this reason, and is to start again.
const char *leading_search(struct team *team, const struct lab *lab, struct search *search);

#endif
