// What can be wrong with a message: its type, its length, or a ready send that comes early. The last goes by guaranteed
// order: a ready send must know that its receive is posted.
#ifndef AISLINN_MODEL_MESSAGES_DELIVERY_H
#define AISLINN_MODEL_MESSAGES_DELIVERY_H

#include "model/state/state.h"

// Before the message of a ready send enters the inbox.
void delivery_check_ready_send(struct cursor *cursor, const struct message *message);

// A posted receive is a fact until it is matched or cancelled, if the program has ready sends.
void delivery_note_post(struct cursor *cursor, int rank, uint32_t receive);
void delivery_forget_post(struct cursor *cursor, int rank, uint32_t receive);

// Before the post is forgotten.
void delivery_check_match(struct cursor *cursor, int rank, const struct request *receive,
                          const struct message *message);

#endif
