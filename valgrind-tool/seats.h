// Several copies of the program's heap, of which one is in place. Ranks with large heaps that take turns each keep a
// seat, and changing seats moves page tables where restoring would copy megabytes.
#ifndef AISLINN_TOOL_SEATS_H
#define AISLINN_TOOL_SEATS_H

#include "tree.h"

// The seat for a rank's state with so many changed pages, which follows one with `present_pages`. Any would be right.
unsigned seats_choose(int rank, int ranks, size_t pages, size_t present_pages);

// Puts the seat in place, unless it is. Then `*contents`, which says what the heap holds, is exchanged for the new
// seat's, and the result is true.
bool seats_change(unsigned seat, struct tree *contents);

#endif
