// Several copies of the rank's heaps, their shadow and its largest static arrays, of which one is in place. Ranks with
// large states that take turns each keep a seat, and changing seats moves page tables where restoring would copy
// megabytes. Where address space is tight, there is only one.
#ifndef AISLINN_TOOL_SEATS_H
#define AISLINN_TOOL_SEATS_H

#include "protocol/records.h"
#include "snapshot/tree.h"

struct seated {
  Addr start, end;
};

extern struct seated seats_statics;

// At the end of the boot, before any page has a slot.
void seats_choose_statics(void);

static inline bool seats_hold(Addr address) {
  return is_between(unshadowed(address), STATE_ZONE, DLOPEN_ZONE) ||
         is_between(address, seats_statics.start, seats_statics.end);
}

// What a page held at the end of the boot.
typedef const void *seats_original(Addr page);

// Has new seats start with the page as it is now. All others start as zeros.
void seats_remember(Addr page);

// Puts the rank's seat in place if that pays, before `wanted` is restored; any seat would be right. `*contents`, which
// says what the memory holds, is then exchanged for the new seat's. `pages` is the size of the larger of the two.
// Returns whether it has changed seats.
bool seats_take(struct start_reply who, size_t pages, struct tree *contents, struct tree *wanted,
                seats_original *original);

#endif
