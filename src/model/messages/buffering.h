// The room that buffered sends take in an attached buffer. It goes by guaranteed order: a message takes room until its
// sender knows that it was received.
#ifndef AISLINN_MODEL_MESSAGES_BUFFERING_H
#define AISLINN_MODEL_MESSAGES_BUFFERING_H

#include "model/state/state.h"

// Before the message of a buffered send enters the inbox.
void buffering_take_room(struct cursor *cursor, struct message *message);

// The rest is for the request of a RECORD_DRAIN.
bool buffering_holds_up(const struct cursor *cursor, int rank, const struct request *drain,
                        const struct message *message);
enum readiness buffering_drain_readiness(const struct cursor *cursor, int rank, const struct request *drain);
void buffering_drain(struct cursor *cursor, int rank, const struct request *drain);

#endif
