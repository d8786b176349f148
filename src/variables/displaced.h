// Whether the displacements of a collective lead out of the variable that its argument points to, into one below it.
#ifndef AISLINN_VARIABLES_DISPLACED_H
#define AISLINN_VARIABLES_DISPLACED_H

#include "variables/use.h"

enum reach { REACH_FINE, REACH_UNKNOWN, REACH_BELOW };

// The use's head has an `argument`.
enum reach displaced_reach(const struct use *use);

#endif
