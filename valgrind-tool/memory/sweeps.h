// Clears many accesses at once, ahead of the code that makes them.
#ifndef AISLINN_TOOL_SWEEPS_H
#define AISLINN_TOOL_SWEEPS_H

#include "base/base.h"

struct sweep {
  Addr first;
  int64_t stride; // within 32 bits, as the count is
  size_t count, size;
  bool is_store;
};

// Whether a check of each would find nothing to report or to note. If so, the pages of stores are marked. It may refuse
// accesses that are fine.
bool sweeps_clear(const struct sweep *sweep);

#endif
