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

struct conflicts *conflicts_new(void);
void conflicts_free(struct conflicts *conflicts);

// Those of a use that begins with this knowledge. Valid until the next call. Leaves the clock's concurrent uses marked.
const conflict_list *conflicts_find(struct cursor *cursor, struct traced_use use, uint32_t clock);

void conflicts_mark_concurrent(struct cursor *cursor, uint32_t clock);
bool conflicts_is_concurrent(const struct cursor *cursor, uint32_t use); // with the clock that was last given

// Within a batch, uses are only checked and opened, so the concurrent ones needn't be found anew for each.
void conflicts_batch(struct cursor *cursor, bool begins);
void conflicts_note_open(struct cursor *cursor, const struct open_use *open);

// Drops each FACT_USE that a later one repeats: whoever doesn't know that a use was over the first time doesn't know it
// of the second time either.
void conflicts_drop_repeats(struct cursor *cursor);

#endif
