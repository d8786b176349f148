// The former contents of receive buffers. A rank sets them aside when it posts a receive, so that they don't keep its
// local states apart. They are needed again only if the message doesn't fill the buffer, so the model drops them too,
// until that has happened to a receive from the same place.
#ifndef AISLINN_MODEL_FORMER_H
#define AISLINN_MODEL_FORMER_H

#include "model/state.h"

// The record of a receive, as its request is to hold it.
uint32_t former_post(struct model *model, uint32_t receive);

// Says that the receive gets so many bytes. If that calls for contents that were dropped, the schedule ends here.
void former_fill(struct model *model, uint32_t receive, uint64_t size);

// Adds to the reply what lay in the buffer after that many bytes.
void former_give_back(struct model *model, uint32_t receive, uint64_t size);

#endif
