// Finds the first branch of the program that goes another way under other rules.
#ifndef AISLINN_PLATFORMS_BRANCHES_H
#define AISLINN_PLATFORMS_BRANCHES_H

#include "platforms/lab.h"

// Gives the check that branch as a finding under the rules `shown`, and returns it; or NULL if there is none. It starts
// two workers, since watching branches is too slow for those of the search.
struct finding *branches_find(const struct lab *lab, struct rules shown, struct rules other, json_t *stored);

#endif
