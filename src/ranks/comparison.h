// Tells in what two local states of a rank differ, from their snapshots.
#ifndef AISLINN_RANKS_COMPARISON_H
#define AISLINN_RANKS_COMPARISON_H

#include "ranks/ranks.h"

struct difference_visitor {
  differing_visitor *on_variable;
  void (*on_block)(void *context, uint32_t allocated_at); // a stack
  void (*on_clock)(void *context);
  void *context;
};

// False if no idle worker has both snapshots. It takes no step, and so works after the watch has run out.
bool comparison_run(struct ranks *ranks, uint32_t one, uint32_t other, struct difference_visitor visitor);

#endif
