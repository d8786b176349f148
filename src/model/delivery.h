// What can be wrong with a message: its type, its length, a ready send that comes early, no room to buffer it.
//
// The last two depend on guaranteed order. A ready send must know that its receive is posted, and a buffered message
// takes room until its sender knows that it was received.
#ifndef AISLINN_MODEL_DELIVERY_H
#define AISLINN_MODEL_DELIVERY_H

#include "model/state.h"

// Before the message enters the inbox. Sets HOLDS_ROOM on it if it takes any.
void delivery_check_send(struct model *model, struct entry *message);

void delivery_check_match(struct model *model, int rank, const struct entry *receive, const struct entry *message);
void delivery_forget_post(struct model *model, int rank, const struct entry *receive);

// Of a RECORD_DRAIN.
enum readiness delivery_drain_readiness(const struct model *model, int rank, const struct entry *request);
void delivery_drain(struct model *model, int rank, const struct entry *request);

// Whether a drain of the rank waits for this message.
bool delivery_holds_up(const struct model *model, int rank, const struct entry *drain, const struct entry *message);

#endif
