// Which uses of a state may overlap a given one, found without looking at all of them.
#ifndef AISLINN_MODEL_ORDER_NEARBY_H
#define AISLINN_MODEL_ORDER_NEARBY_H

#include "model/order/uses.h"

struct nearby *nearby_new(void);
void nearby_free(struct nearby *nearby);

// Must be told of each use that is opened, or becomes a fact.
void nearby_note(struct cursor *cursor, uint32_t use);

// Has each use once whose span meets this one's, and that is open, a fact that the clock doesn't know, or with
// `also_writes` a remote write. It may have others. Valid until the next call.
struct word_list nearby_find(struct cursor *cursor, const struct use *use, uint32_t clock, bool also_writes);

#endif
