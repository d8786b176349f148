// What lay in a receive's buffer before. A rank sets that aside when it posts the receive, so that it doesn't keep its
// local states apart. It is needed again only if the message doesn't fill the buffer, so the model drops it too, until
// that has happened to a receive from the same place.
#ifndef AISLINN_MODEL_MESSAGES_ASIDE_H
#define AISLINN_MODEL_MESSAGES_ASIDE_H

#include "model/state/state.h"

// The record of a receive, as its request is to hold it.
uint32_t aside_post(const struct cursor *cursor, uint32_t receive);

// Says that the receive gets so many bytes. If that calls for contents that were dropped, the schedule ends here.
void aside_fill(struct cursor *cursor, uint32_t receive, uint64_t size);

// Adds to the reply what lay in the buffer after that many bytes.
void aside_give_back(struct cursor *cursor, uint32_t receive, uint64_t size);

#endif
