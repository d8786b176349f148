// While the lead searches alone and leaves a core idle, an assistant runs the steps that the pass on the contrary
// platform will begin with. They only fill the lead's cache, so no result depends on them.
#ifndef AISLINN_EXPLORERS_SCOUTING_H
#define AISLINN_EXPLORERS_SCOUTING_H

#include "explorers/lead/team.h"

// A few times a second, during a first search whose model and findings are the lab's.
void scouting_review(struct team *team, const struct lab *lab, const struct search *search);

// Before a pass: takes the scout's steps if they are for these rules, and waits for the rest if it is half way.
void scouting_collect(struct team *team, struct rules rules);

#endif
