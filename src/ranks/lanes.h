// Which worker runs the errands of each lane: a series of steps that begin from one another's states. Workers are
// unequally fast, since one may share its processor with the explorer, so lanes drift to those that are done in time.
#ifndef AISLINN_RANKS_LANES_H
#define AISLINN_RANKS_LANES_H

#include "ranks/pool.h"

enum { LANES = 32 };

// Zeroed, the lanes are dealt out in turn.
struct lanes {
  unsigned shifts[LANES];
  unsigned errands;
  unsigned next; // the lane that is offered first
};

// For one more errand.
struct runner *lanes_choose(struct lanes *lanes, struct pool *pool, unsigned lane);

#endif
