// The uses of windows that a rank doesn't know to be over, and what it learns when they are.
#ifndef AISLINN_MODEL_WINDOWS_OPEN_USES_H
#define AISLINN_MODEL_WINDOWS_OPEN_USES_H

#include "model/order/conflicts.h"

void open_uses_add(struct cursor *cursor, int rank, struct open_use open);

// The rank learns that the use is over. The caller takes it out of the list.
void open_uses_close(struct cursor *cursor, int rank, const struct open_use *open);

// A use that is over at once.
void open_uses_pass(struct cursor *cursor, int rank, struct traced_use use);

// The use writes again, so whoever observed its earlier write knows nothing of this one.
void open_uses_forget_observations(struct cursor *cursor, uint32_t use);

// Drops repeated facts, and the observations of uses that are gone. Leaves all that aren't gone marked as concurrent.
void open_uses_collect(struct cursor *cursor);

#endif
