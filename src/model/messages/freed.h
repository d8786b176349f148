// Sends and receives whose requests were freed while they were active. No call waits for one, so its rank keeps the
// buffer until guaranteed order tells it that the operation is over: that a send's message has been received, or that a
// receive's message has been sent. Who knows that matters only from a lesson on.
#ifndef AISLINN_MODEL_MESSAGES_FREED_H
#define AISLINN_MODEL_MESSAGES_FREED_H

#include "model/state/state.h"

// Before the message of a send is made. Says whether its sender will want to know that it was received.
bool freed_note_send(struct cursor *cursor, struct effect send);

// When a message with this clock is withdrawn, or its receive is reported.
void freed_forget_send(struct cursor *cursor, int sender, uint32_t clock);

// When a request is freed. The send's message no longer has a request.
void freed_note_receive(struct cursor *cursor);
void freed_keep_slot(struct cursor *cursor, int rank, struct request *send);

// When the rank has learnt something.
void freed_review_sends(struct cursor *cursor, int rank);

// Whether the rank can know that its freed request is over.
bool freed_is_over(const struct cursor *cursor, int rank, const struct request *request);

#endif
