#include "model/messages/messages.h"

#include "model/messages/aside.h"
#include "model/messages/buffering.h"
#include "model/messages/delivery.h"
#include "model/messages/freed.h"
#include "model/messages/matching.h"
#include "model/order/order.h"
#include "model/state/groups.h"
#include "model/state/lessons.h"
#include "model/state/lookup.h"

void messages_note_assumption(struct cursor *cursor, int rank, uint32_t record, uint32_t decided) {
  order_renew(cursor, rank, (struct fact){.kind = FACT_ASSUMED, .record = record, .observer = decided});
}

void messages_retire_receive(struct cursor *cursor, int rank, const struct request *receive) {
  assert(receive->complete);
  if (!receive->cancelled) freed_forget_send(cursor, receive->peer, receive->clock);
  if (receive->awaits_receipt)
    order_add(cursor, rank, (struct fact){.kind = FACT_RECEIVED, .record = receive->send, .sender = receive->peer});
  if (receive->assumed) messages_note_assumption(cursor, rank, receive->record, receive->record);
}

// Notices a message that a wildcard or probe could have taken, had the search not decided it without waiting.
static void check_assumptions(struct cursor *cursor, int sender, const struct send_head *send) {
  const struct rank_state *receiver = view(cursor, send->destination);
  array_each(request, &receiver->requests) {
    if (request->assumed && pattern_accepts(pattern_of(cursor, request->record), sender, send))
      lessons_note(cursor, LESSON_LATE_SENDER, request->record);
  }
  for (size_t i = order_known(cursor, view(cursor, sender)->clock, send->destination); i < receiver->facts.count; i++) {
    const struct fact *fact = &receiver->facts.items[i];
    if (fact->kind == FACT_ASSUMED && pattern_accepts(pattern_of(cursor, fact->record), sender, send))
      lessons_note(cursor, LESSON_LATE_SENDER, fact->observer);
  }
}

static void check_mode(struct cursor *cursor, struct message *message) {
  switch ((enum send_mode)send_head(cursor, message->record)->mode) {
  case SEND_STANDARD:
  case SEND_SYNCHRONOUS: return;
  case SEND_BUFFERED: buffering_take_room(cursor, message); return;
  case SEND_READY: delivery_check_ready_send(cursor, message); return;
  }
  UNREACHABLE();
}

void messages_post_send(struct cursor *cursor, struct effect send) {
  const struct send_head *head = send_head(cursor, send.record);
  message_list *inbox = change_inbox(cursor, head->destination, send.rank);
  bool awaits_receipt = freed_note_send(cursor, send);
  struct message message = {send.record,
                            view(cursor, send.rank)->clock,
                            .sender = send.rank,
                            .has_request = head->slot != NO_SLOT,
                            .awaits_receipt = awaits_receipt,
                            .event = send.event,
                            .number = send.number};
  if (cursor->features & HAS_ASSUMED) check_assumptions(cursor, send.rank, head);
  check_mode(cursor, &message);
  if (message.has_request) state_post(cursor, send, REQUEST_SEND, head->slot)->peer = head->destination;
  deque_insert(inbox, inbox_first_from(inbox, send.rank + 1), message);
  wake(cursor, head->destination);
}

static void complete_send(struct cursor *cursor, const struct message *message, bool cancelled, uint32_t clock) {
  size_t index = matching_request_of(cursor, message);
  request_list *requests = &change(cursor, message->sender)->requests;
  struct request *send = &requests->items[index];
  send->complete = true;
  send->cancelling = false;
  send->cancelled = cancelled;
  send->clock = clock;
  if (send->freed) deque_remove(requests, index);
  wake_to_answer(cursor, message->sender);
}

static void trace_match(struct cursor *cursor, int rank, const struct request *receive, const struct message *message) {
  struct event event = {EVENT_MATCH, .rank = rank, .peer = message->sender, .record = message->record};
  event.call = receive->event;
  event.send = message->event;
  if (!message->claimed && pattern_of(cursor, receive->record).source == ANY_RANK)
    event.choice = alloc_format("rank %d's wildcard receive took rank %d's message", rank, message->sender);
  else if (pattern_of(cursor, receive->record).overtakes)
    event.choice = alloc_format("rank %d's receive took this message, in the free order that a hint allows", rank);
  trace_add(cursor->observer.trace, event);
}

static struct message take_message(struct cursor *cursor, int rank, size_t index) {
  assert(index < view(cursor, rank)->inbox.count);
  struct message message = view(cursor, rank)->inbox.items[index];
  message_list *inbox = change_inbox(cursor, rank, message.sender);
  deque_remove(inbox, index);
  return message;
}

void messages_match(struct cursor *cursor, const struct transition *match) {
  int rank = match->rank;
  struct message message = take_message(cursor, rank, match->message);
  const struct send_head *send = send_head(cursor, message.record);
  struct request *receive = &change(cursor, rank)->requests.items[match->request];
  assert(is_open_receive(receive) && send->destination == rank);
  assert(message.claimed || pattern_accepts(pattern_of(cursor, receive->record), message.sender, send));
  if (cursor->observer.trace) trace_match(cursor, rank, receive, &message);
  delivery_check_match(cursor, rank, receive, &message);
  delivery_forget_post(cursor, rank, receive->record);
  aside_fill(cursor, receive->record, send_size(cursor, message.record));
  // The end of a synchronous send comes after what the receiver knew when it posted.
  uint32_t senders_clock = send->mode == SEND_SYNCHRONOUS ? receive->clock : 0;
  receive->complete = true;
  receive->cancelling = false;
  receive->assumed = match->flags & TRANSITION_ASSUMES;
  receive->awaits_receipt = message.awaits_receipt;
  receive->send = message.record;
  receive->peer = message.sender;
  receive->clock = message.clock;
  if (message.has_request) complete_send(cursor, &message, false, senders_clock);
  if (message.awaits_receipt) wake_to_answer(cursor, message.sender);
  wake(cursor, rank);
}

static void match_now(struct cursor *cursor, int rank, size_t request, size_t message) {
  messages_match(cursor, &(struct transition){TRANSITION_MATCH, .rank = rank, .request = (uint32_t)request,
                                              .message = (uint32_t)message});
}

static size_t find_claimed(const message_list *inbox, uint32_t slot) {
  for (size_t i = 0; i < inbox->count; i++)
    if (inbox->items[i].claimed && inbox->items[i].claimed_for == slot) return i;
  UNREACHABLE();
}

// The receive may take them, so the rank no longer knows that they are there.
static void forget_probes(struct cursor *cursor, struct effect receive) {
  array_each(message, &view(cursor, receive.rank)->inbox) {
    if (!message->probed ||
        !pattern_accepts(pattern_of(cursor, receive.record), message->sender, send_head(cursor, message->record)))
      continue;
    change_inbox(cursor, receive.rank, message->sender);
    message->probed = false;
  }
}

void messages_note_pattern(const struct cursor *cursor, uint32_t record) {
  cursor->model->has_any_tag |= pattern_of(cursor, record).tag == ANY_TAG;
}

void messages_post_receive(struct cursor *cursor, struct effect receive) {
  const struct receive_head *head = receive_head(cursor, receive.record);
  const struct rank_state *state = view(cursor, receive.rank);
  receive.record = aside_post(cursor, receive.record);
  delivery_note_post(cursor, receive.rank, receive.record);
  if (!head->claimed) messages_note_pattern(cursor, receive.record);
  state_post(cursor, receive, REQUEST_RECEIVE, head->slot)->clock = state->clock;
  wake(cursor, receive.rank);
  if (cursor->features & HAS_PROBED && !head->claimed) forget_probes(cursor, receive);
  if (head->claimed)
    match_now(cursor, receive.rank, state->requests.count - 1, find_claimed(&state->inbox, head->slot));
}

void messages_begin_cancelling(struct cursor *cursor, struct request *request) {
  lessons_note(cursor, LESSON_CANCELLED, request->record);
  request->cancelling = !request->complete;
}

void messages_detach(struct cursor *cursor, int rank, const struct request *send) {
  size_t index = matching_message_of(cursor, rank, send);
  change_inbox(cursor, send->peer, rank)->items[index].has_request = false;
  if (lessons_any(cursor, LESSON_CANCELLED)) wake(cursor, send->peer); // the message can't vanish any more
}

static bool match_if_certain(struct cursor *cursor, int rank, size_t index) {
  const struct request *request = &view(cursor, rank)->requests.items[index];
  if (!is_open_receive(request) || lessons_cover(cursor, LESSON_CANCELLED, request->record)) return false;
  size_t found = matching_certain(cursor, rank, pattern_of(cursor, request->record), index);
  if (found != NONE) match_now(cursor, rank, index, found);
  return found != NONE;
}

// A match that is certain is that of a message with its first taker, so it can be found from either side.
static bool match_from_inbox(struct cursor *cursor, int rank) {
  const struct rank_state *state = view(cursor, rank);
  bool matched = false;
  for (size_t i = 0; i < state->inbox.count;) {
    size_t taker = matching_first_taker(cursor, rank, state->requests.count, &state->inbox.items[i]);
    bool matches = taker != NONE && match_if_certain(cursor, rank, taker);
    i = matches ? 0 : i + 1;
    matched |= matches;
  }
  return matched;
}

bool messages_match_forced(struct cursor *cursor, int rank) {
  const struct rank_state *state = view(cursor, rank);
  if (state->inbox.count < LONG_LIST && state->requests.count > LONG_LIST) return match_from_inbox(cursor, rank);
  bool matched = false;
  for (size_t i = 0; state->inbox.count && i < state->requests.count; i++) matched |= match_if_certain(cursor, rank, i);
  return matched;
}

// A message that a matched probe has claimed is as good as received.
static bool can_cancel(const struct cursor *cursor, int rank, const struct request *request) {
  if (!request->cancelling) return false;
  return request->kind == REQUEST_RECEIVE ||
         !view(cursor, request->peer)->inbox.items[matching_message_of(cursor, rank, request)].claimed;
}

void messages_offer(struct cursor *cursor, int rank, struct choices *choices) {
  const struct rank_state *state = view(cursor, rank);
  for (uint32_t i = 0; i < state->requests.count; i++) {
    const struct request *request = &state->requests.items[i];
    uint32_t group = request_group(cursor, rank, i);
    if (state->inbox.count && is_open_receive(request)) {
      struct pattern pattern = pattern_of(cursor, request->record);
      for (size_t at = NONE; (at = matching_next_available(cursor, rank, pattern, i, at)) != NONE;)
        array_push(&choices->transitions, {TRANSITION_MATCH, 0, rank, group, .request = i, .message = (uint32_t)at});
    }
    if (can_cancel(cursor, rank, request))
      array_push(&choices->transitions, {TRANSITION_CANCEL, 0, rank, group, .request = i});
  }
}

void messages_cancel(struct cursor *cursor, const struct transition *cancel) {
  int rank = cancel->rank;
  struct request *request = &change(cursor, rank)->requests.items[cancel->request];
  assert(request->cancelling && !request->complete);
  if (cursor->observer.trace)
    trace_choose(cursor->observer.trace, request->event,
                 alloc_format("rank %d's MPI_Cancel succeeded before this was matched", rank));
  if (request->kind == REQUEST_SEND) {
    wake(cursor, request->peer);
    struct message message = take_message(cursor, request->peer, matching_message_of(cursor, rank, request));
    freed_forget_send(cursor, rank, message.clock);
    complete_send(cursor, &message, true, 0);
    return;
  }
  delivery_forget_post(cursor, rank, request->record);
  aside_fill(cursor, request->record, 0);
  request->complete = request->cancelled = true;
  request->cancelling = false;
  request->clock = 0;
  wake(cursor, rank);
}

struct completion messages_describe(const struct cursor *cursor, uint32_t send, int sender) {
  return (struct completion){.source = sender, .tag = send_head(cursor, send)->tag, .size = send_size(cursor, send)};
}
