// A strategy for a stint that has a checkpoint's open work, but not its states. It first expands the states on the ways
// to the open ones. Another strategy then gets those, and only when it has run dry the states beside the ways, which
// lead back into what was visited. So it changes nothing but the order, and ways that don't fit do no harm.
#ifndef AISLINN_EXPLORERS_STATES_GUIDE_H
#define AISLINN_EXPLORERS_STATES_GUIDE_H

#include "explorers/states/claims.h"

// For the explorer that makes the root's edge, before it does. It borrows the other strategy. `lines`: see open_work.h.
struct strategy *guide_strategy(struct claims *claims, struct strategy *other, struct bytes lines);

#endif
