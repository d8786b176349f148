// Point-to-point communication: posting, matching and cancelling.
#ifndef AISLINN_MODEL_MESSAGES_MESSAGES_H
#define AISLINN_MODEL_MESSAGES_MESSAGES_H

#include "model/state/state.h"

void messages_post_send(struct cursor *cursor, struct effect send);
void messages_post_receive(struct cursor *cursor, struct effect receive);

// Of a send or a receive: from now on a match and the cancellation compete.
void messages_begin_cancelling(struct cursor *cursor, struct request *request);

// Lets a send's message go on without its request, which the caller removes.
void messages_detach(struct cursor *cursor, int rank, const struct request *send);

// The rank learns that its receive is complete.
void messages_retire_receive(struct cursor *cursor, int rank, const struct request *receive);

// The rank learns that a wildcard or probe was decided as if no late message could come.
// A late message is a lesson for the call or the receive that was `decided`.
void messages_note_assumption(struct cursor *cursor, int rank, uint32_t record, uint32_t decided);

// Takes the matches that have no alternative, and says whether there were any.
bool messages_match_forced(struct cursor *cursor, int rank);

void messages_offer(struct cursor *cursor, int rank, struct choices *choices);
void messages_match(struct cursor *cursor, const struct transition *match);
void messages_cancel(struct cursor *cursor, const struct transition *cancel);

// What a status says of a send's message.
struct completion messages_describe(const struct cursor *cursor, uint32_t send, int sender);

// For each receive or probe that a rank comes to.
void messages_note_pattern(const struct cursor *cursor, uint32_t record);

#endif
