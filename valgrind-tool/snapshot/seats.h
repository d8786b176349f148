// Several copies of the rank's heaps and of their shadow, of which one is in place. Ranks with large states that take
// turns each keep a seat, and changing seats moves page tables where restoring would copy megabytes. Where
// address space is tight, there is only one.
#ifndef AISLINN_TOOL_SEATS_H
#define AISLINN_TOOL_SEATS_H

#include "protocol/records.h"
#include "snapshot/tree.h"

static inline bool seats_hold(Addr address) {
  return is_between(unshadowed(address), STATE_ZONE, DLOPEN_ZONE);
}

// Has new seats start with the page as it is now. All others start as zeros.
void seats_remember(Addr page);

// Puts the rank's seat in place if that pays, before `wanted` is restored; any seat would be right. `*contents`, which
// says what the memory holds, is then exchanged for the new seat's. `pages` is the size of the larger of the two.
void seats_take(struct start_reply who, size_t pages, struct tree *contents, struct tree *wanted);

#endif
