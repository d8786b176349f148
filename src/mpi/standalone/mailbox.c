#include "mpi/standalone/mailbox.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "mpi/standalone/failure.h"
#include "protocol/functions.h"
#include "support/invariant.h"

enum { FIELD_SIGNATURE = 1, FIELD_DATA };

// A message, or a receive that waits for one.
struct item {
  TAILQ_ENTRY(item) links;
  struct record *record;
  struct operation *operation; // NULL for a message whose send has been reported
  uint32_t claimer;            // the slot for which a probe has claimed the message, or NO_SLOT
  bool takes_room;             // in an attached buffer
};

TAILQ_HEAD(queue, item);
static struct queue messages = TAILQ_HEAD_INITIALIZER(messages), receives = TAILQ_HEAD_INITIALIZER(receives);
static uint64_t room_in_all_pools;

static const struct send_head *send_of(const struct item *message) {
  return record_first(message->record);
}

static const struct receive_head *receive_of(const struct item *receive) {
  return record_first(receive->record);
}

static struct item *enqueue(struct queue *queue, struct record *record, uint32_t slot) {
  struct item *item = failure_unless_allocated(malloc(sizeof *item));
  *item = (struct item){.record = record, slot == NO_SLOT ? NULL : operations_post(record, slot), NO_SLOT};
  if (item->operation) item->operation->partner = item;
  TAILQ_INSERT_TAIL(queue, item, links);
  return item;
}

static void give_room_back(struct item *message) {
  if (message->takes_room) room_in_all_pools -= send_of(message)->room;
  message->takes_room = false;
}

// Completes its operation.
static void dequeue(struct queue *queue, struct item *item) {
  TAILQ_REMOVE(queue, item, links);
  give_room_back(item);
  if (item->operation) item->operation->partner = NULL;
  if (item->operation && !item->operation->complete) operations_complete(item->operation);
  record_free(item->record);
  free(item);
}

// There is no other source.
static bool accepts(uint64_t context, int32_t tag, const struct item *message) {
  const struct send_head *send = send_of(message);
  return message->claimer == NO_SLOT && send->context == context && (tag == ANY_TAG || tag == send->tag);
}

static bool takes(const struct item *receive, const struct item *message) {
  const struct receive_head *head = receive_of(receive);
  return head->claimed ? message->claimer == head->slot : accepts(head->context, head->tag, message);
}

static struct completion describe(const struct item *message) {
  return (struct completion){.tag = send_of(message)->tag, record_field_at(message->record, FIELD_DATA).size};
}

static void check_match(const struct item *receive, const struct item *message) {
  const char *sender = message->record->function, *taker = receive->record->function;
  struct signature_difference difference;
  if (signature_compare(record_signature(message->record, FIELD_SIGNATURE),
                        record_signature(receive->record, FIELD_SIGNATURE), &difference) == SIGNATURE_DIFFERS)
    failure_mistake(FINDING_TYPE_MISMATCH, "%s sends element %" PRIu64 " as %s, but %s takes it as %s.", sender,
                    difference.element, handle_name(difference.left), taker, handle_name(difference.right));
  const struct receive_head *head = receive_of(receive);
  if (describe(message).size > head->capacity && !head->returns_errors)
    failure_mistake(FINDING_TRUNCATED, "%s sends %" PRIu64 " bytes, but %s has room for only %" PRIu64 ".", sender,
                    describe(message).size, taker, head->capacity);
}

static void deliver(struct item *receive, struct item *message) {
  check_match(receive, message);
  const struct receive_head *head = receive_of(receive);
  struct completion *completion = &receive->operation->completion;
  *completion = describe(message);
  if (completion->size > head->capacity) {
    completion->size = head->capacity;
    completion->flags = COMPLETION_TRUNCATED;
  }
  struct record *data = operations_data(receive->operation);
  record_append(data, record_field_at(message->record, FIELD_DATA).bytes, completion->size);
  if (head->wants_signature) record_append_signature(data, record_signature(message->record, FIELD_SIGNATURE));
  dequeue(&receives, receive);
  dequeue(&messages, message);
}

static uint64_t room_in_use(uint64_t pool) {
  uint64_t used = 0;
  for (const struct item *message = TAILQ_FIRST(&messages); message; message = TAILQ_NEXT(message, links))
    if (message->takes_room && send_of(message)->pool == pool) used += send_of(message)->room;
  return used;
}

static void take_room(struct item *message) {
  const struct send_head *head = send_of(message);
  if (room_in_all_pools + head->room > head->pool_size && room_in_use(head->pool) + head->room > head->pool_size)
    failure_mistake(FINDING_NO_ROOM,
                    "%s needs %" PRIu64 " bytes of the attached buffer, which has %" PRIu64
                    ", and earlier messages take %" PRIu64 " of them.",
                    message->record->function, head->room, head->pool_size, room_in_use(head->pool));
  message->takes_room = true;
  room_in_all_pools += head->room;
}

void mailbox_send(struct record *send) {
  const struct send_head *head = record_first(send);
  struct item *message = enqueue(&messages, send, head->slot), *receive = TAILQ_FIRST(&receives);
  if (head->mode == SEND_BUFFERED) take_room(message);
  while (receive && !takes(receive, message)) receive = TAILQ_NEXT(receive, links);
  if (receive)
    deliver(receive, message);
  else if (head->mode == SEND_READY)
    failure_mistake(FINDING_EARLY_READY_SEND, "%s starts before a matching receive has been posted.", send->function);
  else if (head->mode == SEND_STANDARD)
    operations_complete(message->operation);
}

void mailbox_receive(struct record *record) {
  const struct receive_head *head = record_first(record);
  struct item *receive = enqueue(&receives, record, head->slot), *message = TAILQ_FIRST(&messages);
  while (message && !takes(receive, message)) message = TAILQ_NEXT(message, links);
  assert(message || !head->claimed);
  if (message) deliver(receive, message);
}

// The messages move on to the library's own memory, where they have been all along.
void mailbox_drain(const struct record *drain) {
  const struct drain_head *head = record_first(drain);
  for (struct item *message = TAILQ_FIRST(&messages); message; message = TAILQ_NEXT(message, links))
    if (send_of(message)->pool == head->pool) give_room_back(message);
  operations_complete(operations_post(drain, head->slot));
}

bool mailbox_probe(const struct probe_head *probe, struct completion *found) {
  struct item *message = TAILQ_FIRST(&messages);
  while (message && !accepts(probe->context, probe->tag, message)) message = TAILQ_NEXT(message, links);
  if (!message) return false;
  *found = describe(message);
  message->claimer = probe->slot;
  return true;
}

void mailbox_cancel(struct operation *operation) {
  struct item *item = operation->partner;
  if (!item || item->claimer != NO_SLOT) return;
  operation->completion.flags = COMPLETION_CANCELLED;
  if (operation->kind == RECORD_RECEIVE && receive_of(item)->wants_signature)
    record_append_signature(operations_data(operation), (struct signature){0});
  dequeue(operation->kind == RECORD_SEND ? &messages : &receives, item);
}

void mailbox_part_with(struct operation *send) {
  assert(send->kind == RECORD_SEND);
  struct item *message = send->partner;
  if (message) message->operation = NULL;
  send->partner = NULL;
}

void mailbox_check_empty(void) {
  const struct item *message = TAILQ_FIRST(&messages), *receive = TAILQ_FIRST(&receives);
  if (message)
    failure_mistake(FINDING_PENDING_MESSAGE, "The message of %s with tag %d is never received.",
                    message->record->function, send_of(message)->tag);
  if (receive) failure_mistake(FINDING_PENDING_RECEIVE, "No message ever comes for %s.", receive->record->function);
}
