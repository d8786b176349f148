#include "model/requests/requests.h"

#include "model/collectives/collectives.h"
#include "model/files/file_accesses.h"
#include "model/messages/aside.h"
#include "model/messages/buffering.h"
#include "model/messages/freed.h"
#include "model/messages/matching.h"
#include "model/messages/messages.h"
#include "model/order/order.h"
#include "model/state/lessons.h"
#include "model/state/lookup.h"
#include "model/windows/accesses.h"
#include "model/windows/completion.h"
#include "model/windows/local.h"

enum readiness requests_readiness(struct cursor *cursor, int rank, const struct request *request) {
  if (request->complete) return READY;
  switch (request->kind) {
  case REQUEST_SEND: return matching_send_readiness(cursor, request->record);
  case REQUEST_FILE:
  case REQUEST_RECEIVE: return BLOCKED;
  case REQUEST_JOIN: return collectives_readiness(cursor, rank, request);
  case REQUEST_DRAIN: return buffering_drain_readiness(cursor, rank, request);
  case REQUEST_ACCESS: return accesses_readiness(cursor, request);
  case REQUEST_SYNCHRONISATION: return synchronisation_readiness(cursor, synchronisation_of(cursor, rank, request));
  }
  UNREACHABLE();
}

void requests_post_drain(struct cursor *cursor, struct effect drain) {
  const struct drain_head *head = record_head(cursor->store, drain.record);
  state_post(cursor, drain, REQUEST_DRAIN, (uint32_t)head->slot);
}

static bool can_be_cancelled(enum request_kind kind) {
  switch (kind) {
  case REQUEST_SEND:
  case REQUEST_RECEIVE: return true;
  case REQUEST_JOIN:
  case REQUEST_DRAIN:
  case REQUEST_ACCESS:
  case REQUEST_FILE:
  case REQUEST_SYNCHRONISATION: return false;
  }
  UNREACHABLE();
}

static uint32_t slot_of(const struct cursor *cursor, struct effect effect) {
  return record_words(cursor->store, effect.record, 0).items[0];
}

void requests_cancel_slot(struct cursor *cursor, struct effect cancel) {
  struct request *requests = change(cursor, cancel.rank)->requests.items;
  for (size_t i = 0; (i = lookup_slot(cursor, cancel.rank, slot_of(cursor, cancel), i)) != NONE; i++)
    if (can_be_cancelled(requests[i].kind)) messages_begin_cancelling(cursor, &requests[i]);
}

// Lets the operation go on alone. Says whether its request must stay, since its rank is still to hear of it.
static bool free_request(struct cursor *cursor, int rank, struct request *request, bool keeps_slot) {
  // An assumption is watched through the answer that reports the match, which nothing will now wait for.
  if (request->assumed) lessons_note(cursor, LESSON_LATE_SENDER, request->record);
  request->freed = true;
  switch (request->kind) {
  case REQUEST_RECEIVE: freed_note_receive(cursor); return true;
  case REQUEST_SEND:
    if (!request->complete && !request->cancelling) messages_detach(cursor, rank, request);
    if (keeps_slot) freed_keep_slot(cursor, rank, request);
    return keeps_slot || request->cancelling;
  case REQUEST_JOIN:
    if (!request->complete) collectives_detach(cursor, rank, request);
    return false;
  case REQUEST_ACCESS:
    if (!request->complete) accesses_detach(cursor, rank, request);
    return false;
  case REQUEST_DRAIN:
  case REQUEST_SYNCHRONISATION: return false;
  case REQUEST_FILE: break; // the library waits for it
  }
  UNREACHABLE();
}

void requests_free_slot(struct cursor *cursor, struct effect release) {
  request_list *requests = &change(cursor, release.rank)->requests;
  bool keeps_slot = record_field(cursor->store, release.record, 1);
  for (size_t i = 0; (i = lookup_slot(cursor, release.rank, slot_of(cursor, release), i)) != NONE;)
    if (!free_request(cursor, release.rank, &requests->items[i], keeps_slot)) deque_remove(requests, i);
}

static void end_operation(struct cursor *cursor, int rank, struct request *request) {
  switch (request->kind) {
  case REQUEST_SEND:
    if (!request->complete) messages_detach(cursor, rank, request);
    return;
  case REQUEST_RECEIVE: return;
  case REQUEST_JOIN:
    if (!request->complete) collectives_leave(cursor, rank, request);
    return;
  case REQUEST_FILE: file_accesses_retire(cursor, rank, request); return;
  case REQUEST_DRAIN: buffering_drain(cursor, rank, request); return;
  case REQUEST_ACCESS: accesses_retire(cursor, rank, request); return;
  case REQUEST_SYNCHRONISATION: completion_of(cursor, synchronisation_of(cursor, rank, request)); return;
  }
  UNREACHABLE();
}

// A freed request tells nothing, since no call waits for it.
void requests_retire(struct cursor *cursor, int rank, struct request *request) {
  end_operation(cursor, rank, request);
  if (!request->freed) order_learn(cursor, rank, request->clock);
  if (request->kind == REQUEST_RECEIVE) messages_retire_receive(cursor, rank, request);
  if (cursor->features & HAS_OCCUPIED) local_vacate(cursor, rank, request->slot);
}

static void add_receive(struct cursor *cursor, uint32_t position, const struct request *receive) {
  struct completion completion = {.flags = COMPLETION_CANCELLED};
  if (!receive->cancelled) completion = messages_describe(cursor, receive->send, receive->peer);
  uint64_t capacity = receive_head(cursor, receive->record)->capacity;
  if (completion.size > capacity) {
    completion.size = capacity;
    completion.flags |= COMPLETION_TRUNCATED;
  }
  if (receive->freed) completion.flags |= COMPLETION_RELEASED;
  completion.index = receive->freed ? receive->slot : position;
  reply_add(&cursor->reply, &completion, sizeof completion);
  if (completion.size)
    reply_add_field(&cursor->reply, record_field(cursor->store, receive->send, SEND_DATA), completion.size);
  aside_give_back(cursor, receive->record, completion.size);
  if (!receive_head(cursor, receive->record)->wants_signature) return;
  uint32_t signature = receive->cancelled ? 0 : record_field(cursor->store, receive->send, SEND_SIGNATURE);
  uint64_t size = store_field(cursor->store, signature).size;
  reply_add(&cursor->reply, &size, sizeof size);
  reply_add_field(&cursor->reply, signature, size);
}

static void add_fields(struct cursor *cursor, uint32_t position, const struct request *request, struct word_list data) {
  struct completion completion = {position, .flags = request->cancelled ? COMPLETION_CANCELLED : 0};
  if (request->freed) completion = (struct completion){request->slot, .flags = COMPLETION_RELEASED};
  for (size_t i = 0; i < data.count; i++) completion.size += store_field(cursor->store, data.items[i]).size;
  reply_add(&cursor->reply, &completion, sizeof completion);
  for (size_t i = 0; i < data.count; i++)
    reply_add_field(&cursor->reply, data.items[i], store_field(cursor->store, data.items[i]).size);
}

void requests_add_completion(struct cursor *cursor, uint32_t position, const struct request *request) {
  switch (request->kind) {
  case REQUEST_RECEIVE: add_receive(cursor, position, request); return;
  case REQUEST_JOIN:
    add_fields(cursor, position, request, intern_words(&cursor->model->lists, request->blocks));
    return;
  case REQUEST_ACCESS: add_fields(cursor, position, request, (struct word_list){&request->fetched, 1}); return;
  case REQUEST_FILE: add_fields(cursor, position, request, file_accesses_fields(cursor, request)); return;
  case REQUEST_SEND:
  case REQUEST_DRAIN:
  case REQUEST_SYNCHRONISATION: add_fields(cursor, position, request, (struct word_list){0}); return;
  }
  UNREACHABLE();
}
