#include "model/messages/buffering.h"

#include <inttypes.h>

#include "model/messages/matching.h"
#include "model/order/order.h"

static uint64_t room_in(const struct cursor *cursor, uint32_t send, uint64_t pool) {
  const struct send_head *head = send_head(cursor, send);
  return head->pool == pool ? head->room : 0;
}

// A message is in an inbox, or with its receive, or has been received without the sender's knowledge.
static uint64_t room_in_use(const struct cursor *cursor, int sender, uint64_t pool) {
  uint64_t used = 0;
  for (int rank = 0; rank < cursor->size; rank++) {
    const struct rank_state *state = view(cursor, rank);
    array_each(message, &state->inbox) {
      if (message->awaits_receipt && message->sender == sender) used += room_in(cursor, message->record, pool);
    }
    array_each(receive, &state->requests) {
      if (receive->awaits_receipt && receive->peer == sender) used += room_in(cursor, receive->send, pool);
    }
    for (size_t i = order_known(cursor, view(cursor, sender)->clock, rank); i < state->facts.count; i++) {
      const struct fact *fact = &state->facts.items[i];
      if (fact->kind == FACT_RECEIVED && fact->sender == sender) used += room_in(cursor, fact->record, pool);
    }
  }
  return used;
}

void buffering_take_room(struct cursor *cursor, struct message *message) {
  const struct send_head *head = send_head(cursor, message->record);
  assert(head->mode == SEND_BUFFERED);
  message->awaits_receipt = true;
  if (head->pool_size == UINT64_MAX) {
    cursor->rank[message->sender].memo.buffering.most_in_use = 0;
    return;
  }
  // Only the sender's own sends take more room, so it needn't be counted again while even all of those fit.
  __auto_type memo = &cursor->rank[message->sender].memo.buffering;
  bool fits = memo->most_in_use && memo->pool == head->pool && memo->most_in_use + head->room <= head->pool_size;
  uint64_t used = fits ? memo->most_in_use : room_in_use(cursor, message->sender, head->pool);
  assert(!cursor->model->options.self_check || used >= room_in_use(cursor, message->sender, head->pool));
  memo->pool = head->pool;
  memo->most_in_use = used + head->room;
  if (used + head->room <= head->pool_size) return;
  struct finding *finding =
      state_raise(cursor, FINDING_NO_ROOM, entry_location(cursor, message->sender, message, "sends"));
  if (!finding) return;
  finding->message =
      alloc_format("Rank %d's %s needs %" PRIu64 " bytes of the attached buffer, which has %" PRIu64
                   ", and earlier messages may still take %" PRIu64 " of them.",
                   message->sender, state_function(cursor, message->record, "call"), head->room, head->pool_size, used);
}

static uint64_t pool_of(const struct cursor *cursor, const struct request *drain) {
  assert(drain->kind == REQUEST_DRAIN);
  return ((const struct drain_head *)record_head(cursor->store, drain->record))->pool;
}

bool buffering_holds_up(const struct cursor *cursor, int rank, const struct request *drain,
                        const struct message *message) {
  return message->awaits_receipt && message->sender == rank &&
         send_head(cursor, message->record)->mode == SEND_BUFFERED &&
         send_head(cursor, message->record)->pool == pool_of(cursor, drain);
}

// Buffered messages leave the attached buffer as standard sends would.
enum readiness buffering_drain_readiness(const struct cursor *cursor, int rank, const struct request *drain) {
  enum readiness readiness = READY;
  for (int destination = 0; destination < cursor->size; destination++) {
    array_each(message, &view(cursor, destination)->inbox) {
      if (buffering_holds_up(cursor, rank, drain, message))
        readiness = readiness_of_both(readiness, matching_send_readiness(cursor, message->record));
    }
  }
  return readiness;
}

void buffering_drain(struct cursor *cursor, int sender, const struct request *drain) {
  uint64_t pool = pool_of(cursor, drain);
  for (int rank = 0; rank < cursor->size; rank++) {
    array_each(message, change_inbox(cursor, rank, sender)) {
      if (buffering_holds_up(cursor, sender, drain, message)) message->awaits_receipt = false;
    }
    struct rank_state *state = change(cursor, rank);
    array_each(receive, &state->requests) {
      if (receive->awaits_receipt && receive->peer == sender && room_in(cursor, receive->send, pool))
        receive->awaits_receipt = false;
    }
    array_each(fact, &state->facts) {
      if (fact->kind == FACT_RECEIVED && fact->sender == sender && room_in(cursor, fact->record, pool))
        fact->kind = FACT_DROPPED;
    }
  }
}
