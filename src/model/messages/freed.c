#include "model/messages/freed.h"

#include "model/messages/matching.h"
#include "model/order/order.h"
#include "model/state/lessons.h"

bool freed_note_send(struct cursor *cursor, struct effect send) {
  if (lessons_any(cursor, LESSON_FREED_RECEIVES))
    order_add(cursor, send.rank, (struct fact){.kind = FACT_SENT, .record = send.record});
  return lessons_cover(cursor, LESSON_FREED_SEND, send.record);
}

// The message's clock ends with that fact, which stays until now.
void freed_forget_send(struct cursor *cursor, int sender, uint32_t clock) {
  if (!lessons_any(cursor, LESSON_FREED_RECEIVES)) return;
  size_t known = order_known(cursor, clock, sender);
  assert(known && view(cursor, sender)->facts.items[known - 1].kind == FACT_SENT);
  order_drop(cursor, sender, known - 1);
}

void freed_note_receive(struct cursor *cursor) {
  cursor->features |= HAS_FREED_RECEIVES;
  if (cursor->model->options.rules.edition != FIRST_EDITION) lessons_learn(cursor, LESSON_FREED_RECEIVES);
}

// The message is in the inbox, or with its receive, or has been received without the sender's knowledge.
static bool is_under_way(const struct cursor *cursor, int sender, const struct request *send) {
  const struct rank_state *receiver = view(cursor, send->peer);
  if (matching_latest(cursor, send->peer, sender, send->record) != NONE) return true;
  array_each(receive, &receiver->requests) {
    if (receive->awaits_receipt && receive->peer == sender && receive->send == send->record) return true;
  }
  size_t last =
      order_last(cursor, send->peer, (struct fact){.kind = FACT_RECEIVED, .record = send->record, .sender = sender});
  return last != NONE && last >= order_known(cursor, view(cursor, sender)->clock, send->peer);
}

void freed_review_sends(struct cursor *cursor, int rank) {
  array_each(send, &change(cursor, rank)->requests) {
    if (send->keeps_slot && !send->known_over) send->known_over = !is_under_way(cursor, rank, send);
  }
}

void freed_keep_slot(struct cursor *cursor, int rank, struct request *send) {
  assert(send->kind == REQUEST_SEND && !send->cancelling && !send->cancelled);
  cursor->features |= HAS_FREED_SENDS;
  lessons_note(cursor, LESSON_FREED_SEND, send->record);
  send->complete = send->keeps_slot = true;
  send->clock = 0;
  // Until the lesson is adopted nobody tells of the receipt, and what the search finds meanwhile must be real.
  send->known_over = !lessons_cover(cursor, LESSON_FREED_SEND, send->record) || !is_under_way(cursor, rank, send);
}

bool freed_is_over(const struct cursor *cursor, int rank, const struct request *request) {
  assert(request->freed);
  if (request->kind == REQUEST_SEND) return request->known_over;
  size_t known = order_known(cursor, view(cursor, rank)->clock, request->peer);
  return request->complete &&
         (!lessons_any(cursor, LESSON_FREED_RECEIVES) || known >= order_known(cursor, request->clock, request->peer));
}
