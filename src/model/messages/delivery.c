#include "model/messages/delivery.h"

#include <inttypes.h>

#include "findings/details.h"
#include "model/messages/matching.h"
#include "model/order/order.h"
#include "model/state/lessons.h"
#include "protocol/signature.h"

struct delivery {
  struct cursor *cursor;
  int rank;
  const struct request *receive; // NULL if none is posted
  const struct message *message;
};

static struct signature signature_of(const struct cursor *cursor, uint32_t record, size_t index) {
  struct bytes field = record_bytes(cursor->store, record, index);
  return (struct signature){field.bytes, field.size};
}

// Opens the message with both ends, and the caller closes it.
static struct finding *raise_at_both_ends(struct delivery delivery, enum finding_kind kind, bool returned,
                                          struct text *text) {
  struct cursor *cursor = delivery.cursor;
  uint32_t send = delivery.message->record, receive = delivery.receive->record;
  findings_draft(cursor->findings, kind, returned);
  findings_locate(cursor->findings, entry_location(cursor, delivery.rank, delivery.receive, "receives"));
  findings_locate(cursor->findings, entry_location(cursor, delivery.message->sender, delivery.message, "sends"));
  struct finding *finding = findings_admit(cursor->findings);
  if (!finding) return NULL;
  FILE *out = text_open(text);
  fprintf(out, "Rank %d's %s sends ", delivery.message->sender, state_function(cursor, send, "call"));
  signature_print(signature_of(cursor, send, SEND_SIGNATURE), out);
  fprintf(out, ", but rank %d's %s takes ", delivery.rank, state_function(cursor, receive, "call"));
  signature_print(signature_of(cursor, receive, RECEIVE_SIGNATURE), out);
  return finding;
}

static void check_types(struct delivery delivery) {
  const struct cursor *cursor = delivery.cursor;
  uint32_t send = delivery.message->record, receive = delivery.receive->record;
  if (record_field(cursor->store, send, SEND_SIGNATURE) == record_field(cursor->store, receive, RECEIVE_SIGNATURE))
    return;
  struct signature_difference difference;
  enum signature_match match = signature_compare(signature_of(cursor, send, SEND_SIGNATURE),
                                                 signature_of(cursor, receive, RECEIVE_SIGNATURE), &difference);
  if (match == SIGNATURE_AGREES) return;
  static const enum finding_kind kinds[] = {[SIGNATURE_SYNONYMS] = FINDING_SYNONYMS,
                                            [SIGNATURE_UNTYPED] = FINDING_UNTYPED_MATCH,
                                            [SIGNATURE_DIFFERS] = FINDING_TYPE_MISMATCH};
  struct text text;
  struct finding *finding = raise_at_both_ends(
      delivery, kinds[signature_match_in(cursor->model->options.rules.edition, match)], false, &text);
  if (!finding) return;
  fprintf(text.out, ": element %" PRIu64 " is sent as %s and received as %s.", difference.element,
          handle_name(difference.left), handle_name(difference.right));
  finding->message = text_close(&text);
}

static void check_length(struct delivery delivery) {
  const struct receive_head *head = receive_head(delivery.cursor, delivery.receive->record);
  size_t size = send_size(delivery.cursor, delivery.message->record);
  if (size <= head->capacity) return;
  struct text text;
  struct finding *finding = raise_at_both_ends(delivery, FINDING_TRUNCATED, head->returns_errors, &text);
  if (!finding) return;
  fprintf(text.out, ": %zu bytes don't fit into %" PRIu64 ".", size, head->capacity);
  finding->message = text_close(&text);
  finding_detail(finding, "message_size", (int64_t)size);
  finding_detail(finding, "buffer_size", (int64_t)head->capacity);
}

static void raise_early_ready_send(struct delivery delivery) {
  struct cursor *cursor = delivery.cursor;
  const struct message *message = delivery.message;
  struct finding *finding = state_raise(cursor, FINDING_EARLY_READY_SEND,
                                        entry_location(cursor, message->sender, message, "sends in ready mode"));
  if (!finding) return;
  if (delivery.receive)
    array_push(&finding->locations,
               entry_location(cursor, delivery.rank, delivery.receive, "may post its receive later"));
  finding->message =
      alloc_format("Rank %d's %s can start before rank %d has posted a matching receive: nothing orders the two.",
                   message->sender, state_function(cursor, message->record, "call"), delivery.rank);
}

void delivery_check_ready_send(struct cursor *cursor, const struct message *message) {
  int rank = send_head(cursor, message->record)->destination;
  lessons_learn(cursor, LESSON_READY_SENDS);
  if (matching_first_taker(cursor, rank, view(cursor, rank)->requests.count, message) == NONE)
    raise_early_ready_send((struct delivery){cursor, rank, NULL, message});
}

void delivery_note_post(struct cursor *cursor, int rank, uint32_t receive) {
  if (lessons_any(cursor, LESSON_READY_SENDS))
    order_add(cursor, rank, (struct fact){.kind = FACT_POSTED, .record = receive});
}

void delivery_forget_post(struct cursor *cursor, int rank, uint32_t receive) {
  if (lessons_any(cursor, LESSON_READY_SENDS)) order_drop(cursor, rank, order_find(cursor, rank, FACT_POSTED, receive));
}

void delivery_check_match(struct cursor *cursor, int rank, const struct request *receive,
                          const struct message *message) {
  struct delivery delivery = {cursor, rank, receive, message};
  if (send_head(cursor, message->record)->mode == SEND_READY && lessons_any(cursor, LESSON_READY_SENDS) &&
      order_find(cursor, rank, FACT_POSTED, receive->record) >= order_known(cursor, message->clock, rank))
    raise_early_ready_send(delivery);
  check_types(delivery);
  check_length(delivery);
}
