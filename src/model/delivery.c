#include "model/delivery.h"

#include <inttypes.h>

#include "findings/wording.h"
#include "model/lessons.h"
#include "model/messages.h"
#include "model/order.h"
#include "protocol/signature.h"

static struct signature signature_of(const struct model *model, uint32_t record) {
  struct bytes field = record_bytes(model->store, record, 1);
  return (struct signature){field.bytes, field.size};
}

static const char *function_of(const struct model *model, const struct entry *entry) {
  return wording_function(model->store, record_site(model->store, entry->record), "call");
}

static struct finding *admit_pair(struct model *model, enum finding_kind kind, bool returned, int rank,
                                  const struct entry *receive, const struct entry *message) {
  findings_draft(model->findings, kind, returned);
  findings_locate(model->findings, entry_location(model, rank, receive, "receives"));
  findings_locate(model->findings, entry_location(model, message->peer, message, "sends"));
  return findings_admit(model->findings);
}

static FILE *describe_pair(const struct model *model, int rank, const struct entry *receive,
                           const struct entry *message, struct text *text) {
  FILE *out = text_open(text);
  fprintf(out, "Rank %d's %s sends ", message->peer, function_of(model, message));
  signature_print(signature_of(model, message->record), out);
  fprintf(out, ", but rank %d's %s takes ", rank, function_of(model, receive));
  signature_print(signature_of(model, receive->record), out);
  return out;
}

static void check_types(struct model *model, int rank, const struct entry *receive, const struct entry *message) {
  if (record_field(model->store, receive->record, 1) == record_field(model->store, message->record, 1)) return;
  struct signature_difference difference;
  enum signature_match match =
      signature_compare(signature_of(model, message->record), signature_of(model, receive->record), &difference);
  if (match == SIGNATURE_AGREES) return;
  struct finding *finding = admit_pair(
      model, match == SIGNATURE_DIFFERS ? FINDING_TYPE_MISMATCH : FINDING_UNTYPED_MATCH, false, rank, receive, message);
  if (!finding) return;
  struct text text;
  fprintf(describe_pair(model, rank, receive, message, &text),
          ": element %" PRIu64 " is sent as %s and received as %s.", difference.element, handle_name(difference.left),
          handle_name(difference.right));
  finding->message = text_close(&text);
}

static void check_length(struct model *model, int rank, const struct entry *receive, const struct entry *message) {
  const struct receive_head *head = record_head(model->store, receive->record);
  size_t size = record_bytes(model->store, message->record, 2).size;
  if (size <= head->capacity) return;
  struct finding *finding = admit_pair(model, FINDING_TRUNCATED, head->returns_errors, rank, receive, message);
  if (!finding) return;
  struct text text;
  fprintf(describe_pair(model, rank, receive, message, &text), ": %zu bytes don't fit into %" PRIu64 ".", size,
          head->capacity);
  finding->message = text_close(&text);
  finding->details = alloc_format("message_size=%zu\nbuffer_size=%" PRIu64 "\n", size, head->capacity);
}

// `receive` is NULL if none is posted.
static void raise_early_ready_send(struct model *model, int rank, const struct entry *receive,
                                   const struct entry *message) {
  findings_draft(model->findings, FINDING_EARLY_READY_SEND, false);
  findings_locate(model->findings, entry_location(model, message->peer, message, "sends in ready mode"));
  struct finding *finding = findings_admit(model->findings);
  if (!finding) return;
  if (receive) array_push(&finding->locations, entry_location(model, rank, receive, "may post its receive later"));
  finding->message =
      alloc_format("Rank %d's %s can start before rank %d has posted a matching receive: nothing orders the two.",
                   message->peer, function_of(model, message), rank);
}

void delivery_forget_post(struct model *model, int rank, const struct entry *receive) {
  if (lessons_any(model, LESSON_READY_SENDS))
    order_drop(model, rank, order_find(model, rank, FACT_POSTED, receive->record));
}

void delivery_check_match(struct model *model, int rank, const struct entry *receive, const struct entry *message) {
  const struct send_head *send = record_head(model->store, message->record);
  if (send->mode == SEND_READY && lessons_any(model, LESSON_READY_SENDS) &&
      order_find(model, rank, FACT_POSTED, receive->record) >= order_known(model, message->clock, rank))
    raise_early_ready_send(model, rank, receive, message);
  delivery_forget_post(model, rank, receive);
  check_types(model, rank, receive, message);
  check_length(model, rank, receive, message);
}

// The room that a send record of this sender takes in the pool, through an entry that names it.
static uint64_t room_in(const struct model *model, uint32_t send, uint64_t pool) {
  const struct send_head *head = record_head(model->store, send);
  return head->pool == pool ? head->room : 0;
}

static bool holds_room_of(const struct entry *entry, int sender) {
  return entry->flags & HOLDS_ROOM && entry->peer == sender;
}

static uint64_t room_in_use(const struct model *model, int sender, uint64_t pool) {
  uint64_t used = 0;
  for (int rank = 0; rank < model->size; rank++) {
    array_each(message, view(model, rank, INBOX)) {
      if (holds_room_of(message, sender)) used += room_in(model, message->record, pool);
    }
    array_each(receive, view(model, rank, REQUESTS)) {
      if (holds_room_of(receive, sender)) used += room_in(model, receive->result, pool);
    }
    const entries *facts = view(model, rank, FACTS);
    for (size_t i = order_known(model, model->rank[sender].clock, rank); i < facts->count; i++)
      if (facts->items[i].kind == FACT_RECEIVED && facts->items[i].peer == sender)
        used += room_in(model, facts->items[i].record, pool);
  }
  return used;
}

static void check_room(struct model *model, const struct entry *message, const struct send_head *head) {
  uint64_t used = room_in_use(model, message->peer, head->pool);
  if (used + head->room <= head->pool_size) return;
  findings_draft(model->findings, FINDING_NO_ROOM, false);
  findings_locate(model->findings, entry_location(model, message->peer, message, "sends"));
  struct finding *finding = findings_admit(model->findings);
  if (!finding) return;
  finding->message = alloc_format("Rank %d's %s needs %" PRIu64 " bytes of the attached buffer, which has %" PRIu64
                                  ", and earlier messages may still take %" PRIu64 " of them.",
                                  message->peer, function_of(model, message), head->room, head->pool_size, used);
}

void delivery_check_send(struct model *model, struct entry *message) {
  const struct send_head *head = record_head(model->store, message->record);
  if (head->mode == SEND_READY) {
    lessons_learn(model, (struct lesson){.kind = LESSON_READY_SENDS});
    size_t requests = view(model, head->destination, REQUESTS)->count;
    if (messages_first_taker(model, head->destination, requests, message) == NONE)
      raise_early_ready_send(model, head->destination, NULL, message);
  } else if (head->mode == SEND_BUFFERED) {
    if (head->pool_size != UINT64_MAX) check_room(model, message, head);
    message->flags |= HOLDS_ROOM;
  }
}

bool delivery_holds_up(const struct model *model, int rank, const struct entry *drain, const struct entry *message) {
  const struct drain_head *head = record_head(model->store, drain->record);
  return holds_room_of(message, rank) &&
         ((const struct send_head *)record_head(model->store, message->record))->pool == head->pool;
}

// Buffered messages leave the pool as standard sends would.
enum readiness delivery_drain_readiness(const struct model *model, int rank, const struct entry *request) {
  enum readiness least = READY;
  for (int destination = 0; destination < model->size; destination++) {
    array_each(message, view(model, destination, INBOX)) {
      enum readiness own =
          delivery_holds_up(model, rank, request, message) ? messages_send_readiness(model, message) : READY;
      if (own < least) least = own;
    }
  }
  return least;
}

void delivery_drain(struct model *model, int sender, const struct entry *request) {
  uint64_t pool = ((const struct drain_head *)record_head(model->store, request->record))->pool;
  for (int rank = 0; rank < model->size; rank++) {
    array_each(message, edit_inbox(model, rank, sender)) {
      if (delivery_holds_up(model, sender, request, message)) message->flags &= ~HOLDS_ROOM;
    }
    array_each(receive, edit(model, rank, REQUESTS)) {
      if (holds_room_of(receive, sender) && room_in(model, receive->result, pool)) receive->flags &= ~HOLDS_ROOM;
    }
    array_each(fact, edit(model, rank, FACTS)) {
      if (fact->kind == FACT_RECEIVED && fact->peer == sender && room_in(model, fact->record, pool))
        fact->kind = FACT_DROPPED;
    }
  }
}
