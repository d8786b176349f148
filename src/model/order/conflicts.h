// The one detector of conflicts, for windows and files. A use is concurrent with a clock if it is still open, or if the
// clock doesn't know the fact that it is over. Two uses conflict if they are concurrent, overlap, and have modes that
// don't go together. What a conflict means is up to the room that asks.
#ifndef AISLINN_MODEL_ORDER_CONFLICTS_H
#define AISLINN_MODEL_ORDER_CONFLICTS_H

#include "model/order/uses.h"

struct traced_use {
  uint32_t use, event;
};

struct conflict {
  struct traced_use later, earlier;
  struct overlap overlap;
};

typedef ARRAY(struct conflict) conflict_list;

// Those of a use that begins with this knowledge. The caller frees the items.
conflict_list conflicts_find(struct cursor *cursor, struct traced_use use, uint32_t clock);

// What of the use is concurrent with the clock: all of it, the bytes of a write that the clock hasn't observed, or 0.
struct traced_use conflicts_concurrent(struct cursor *cursor, uint32_t use, uint32_t clock);

// The index of the rank's first open use that is at least this one.
size_t conflicts_first_open(const struct cursor *cursor, int rank, uint32_t use);

// Drops each FACT_USE that a later one repeats: whoever doesn't know that a use was over the first time doesn't know it
// of the second time either.
void conflicts_drop_repeats(struct cursor *cursor);

#endif
