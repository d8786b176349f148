#include "model/messages.h"

#include "model/delivery.h"
#include "model/former.h"
#include "model/lessons.h"
#include "model/order.h"

struct word_list messages_senders(const struct model *model, uint32_t record) {
  struct word_list senders = record_words(model->store, record, 2);
  if (senders.count) return senders;
  const void *head = record_head(model->store, record);
  const int32_t *source = record_kind(model->store, record) == RECORD_PROBE
                              ? &((const struct probe_head *)head)->source
                              : &((const struct receive_head *)head)->source;
  return (struct word_list){(const uint32_t *)source, *source >= 0};
}

size_t messages_next_candidate(const struct model *model, int rank, struct pattern pattern, size_t previous) {
  const entries *inbox = view(model, rank, INBOX);
  bool any = pattern.source == ANY_RANK;
  if (previous != NONE && !any) return NONE;
  size_t at = previous != NONE ? inbox_first_from(inbox, inbox->items[previous].peer + 1)
                               : inbox_first_from(inbox, any ? 0 : pattern.source);
  for (; at < inbox->count && (any || inbox->items[at].peer == pattern.source); at++) {
    const struct entry *message = &inbox->items[at];
    if (!(message->flags & CLAIMED) &&
        pattern_accepts(pattern, message->peer, record_head(model->store, message->record)))
      return at;
  }
  return NONE;
}

size_t messages_first_taker(const struct model *model, int rank, size_t count, const struct entry *message) {
  const struct entry *requests = view(model, rank, REQUESTS)->items;
  for (size_t i = 0; i < count; i++)
    if (is_open_receive(&requests[i]) && pattern_accepts(pattern_of(model, requests[i].record), message->peer,
                                                         record_head(model->store, message->record)))
      return i;
  return NONE;
}

size_t messages_request_of(const struct model *model, const struct entry *message) {
  const struct entry *requests = view(model, message->peer, REQUESTS)->items;
  size_t at = 0;
  while (requests[at].record != message->record || requests[at].flags & COMPLETE) at++;
  return at;
}

size_t messages_message_of(const struct model *model, int sender, const struct entry *request) {
  const entries *inbox = view(model, request->peer, INBOX);
  size_t at = inbox_first_from(inbox, sender);
  while (inbox->items[at].record != request->record || !(inbox->items[at].flags & LINKED)) at++;
  return at;
}

bool messages_may_vanish(struct model *model, const struct entry *message) {
  return message->flags & LINKED && lessons_cover(model, LESSON_CANCELLED, message->record);
}

// Notices a message that a wildcard or probe could have taken, had the search not decided it without waiting.
static void check_assumptions(struct model *model, int sender, const struct send_head *send) {
  int rank = send->destination;
  array_each(request, view(model, rank, REQUESTS)) {
    if (request->flags & ASSUMED && pattern_accepts(pattern_of(model, request->record), sender, send))
      lessons_note(model, LESSON_LATE_SENDER, request->record);
  }
  const entries *facts = view(model, rank, FACTS);
  for (size_t i = order_known(model, model->rank[sender].clock, rank); i < facts->count; i++)
    if (facts->items[i].kind == FACT_ASSUMED &&
        pattern_accepts(pattern_of(model, facts->items[i].record), sender, send))
      lessons_note(model, LESSON_LATE_SENDER, facts->items[i].record);
}

void messages_post_send(struct model *model, int rank, struct entry send) {
  const struct send_head *head = record_head(model->store, send.record);
  struct entry message = {send.record, .clock = model->rank[rank].clock, .peer = rank, .event = send.event};
  if (model->has_assumed) check_assumptions(model, rank, head);
  delivery_check_send(model, &message);
  if (head->slot != NO_SLOT) {
    send.kind = REQUEST_SEND;
    send.slot = head->slot;
    send.peer = head->destination;
    array_push(edit(model, rank, REQUESTS), send);
    message.flags |= LINKED;
  }
  entries *inbox = edit_inbox(model, head->destination, rank);
  entries_insert(inbox, inbox_first_from(inbox, rank + 1), message);
  wake(model, head->destination);
}

// `receive_clock` is what the receiver knew when it posted: the end of a synchronous send comes after that.
static void complete_send(struct model *model, const struct entry *message, unsigned flags, uint32_t receive_clock) {
  size_t index = messages_request_of(model, message);
  entries *requests = edit(model, message->peer, REQUESTS);
  struct entry *request = &requests->items[index];
  wake_to_answer(model, message->peer);
  if (request->flags & RELEASED) {
    array_remove(requests, index);
    return;
  }
  request->flags = COMPLETE | flags;
  const struct send_head *head = record_head(model->store, message->record);
  if (head->mode == SEND_SYNCHRONOUS) request->clock = receive_clock;
}

static void trace_match(struct model *model, int rank, const struct entry *receive, const struct entry *message,
                        bool chosen) {
  struct event event = {
      EVENT_MATCH,           .rank = rank, .peer = message->peer, .record = message->record, .call = receive->event,
      .send = message->event};
  if (chosen) event.choice = alloc_format("rank %d's wildcard receive took rank %d's message", rank, message->peer);
  trace_add(model->observer.trace, event);
}

void messages_match(struct model *model, const struct transition *match) {
  int rank = match->rank;
  entries *inbox = edit_inbox(model, rank, view(model, rank, INBOX)->items[match->second].peer);
  struct entry message = inbox->items[match->second], *receive = &edit(model, rank, REQUESTS)->items[match->first];
  array_remove(inbox, match->second);
  if (model->observer.trace)
    trace_match(model, rank, receive, &message,
                !(message.flags & CLAIMED) && pattern_of(model, receive->record).source == ANY_RANK);
  delivery_check_match(model, rank, receive, &message);
  former_fill(model, receive->record, record_bytes(model->store, message.record, 2).size);
  uint32_t receive_clock = receive->clock;
  receive->flags = COMPLETE | (receive->flags & RELEASED) | (message.flags & HOLDS_ROOM);
  if (match->flags & TRANSITION_ASSUMES) receive->flags |= ASSUMED;
  receive->result = message.record;
  receive->peer = message.peer;
  receive->clock = message.clock;
  if (message.flags & LINKED) complete_send(model, &message, 0, receive_clock);
  if (message.flags & HOLDS_ROOM) wake_to_answer(model, message.peer);
  wake(model, rank);
}

void messages_post_receive(struct model *model, int rank, struct entry receive) {
  const struct receive_head *head = record_head(model->store, receive.record);
  receive.record = former_post(model, receive.record);
  if (lessons_any(model, LESSON_READY_SENDS))
    order_add(model, rank, (struct entry){receive.record, .kind = FACT_POSTED});
  receive.kind = REQUEST_RECEIVE;
  receive.slot = head->slot;
  receive.clock = model->rank[rank].clock;
  entries *requests = edit(model, rank, REQUESTS);
  array_push(requests, receive);
  wake(model, rank);
  const entries *inbox = view(model, rank, INBOX);
  for (uint32_t i = 0; head->claimed && i < inbox->count; i++) {
    if (!(inbox->items[i].flags & CLAIMED) || inbox->items[i].slot != head->slot) continue;
    messages_match(model, &(struct transition){.rank = rank, .first = (uint32_t)requests->count - 1, .second = i});
    return;
  }
}

void messages_cancel_slot(struct model *model, int rank, uint32_t slot) {
  array_each(request, edit(model, rank, REQUESTS)) {
    if (request->slot != slot || request->flags & RELEASED || request->kind > REQUEST_RECEIVE) continue;
    lessons_note(model, LESSON_CANCELLED, request->record);
    if (!(request->flags & COMPLETE)) request->flags |= CANCELLING;
  }
}

void messages_unlink(struct model *model, int rank, const struct entry *request) {
  size_t index = messages_message_of(model, rank, request);
  edit_inbox(model, request->peer, rank)->items[index].flags &= ~LINKED;
  if (lessons_any(model, LESSON_CANCELLED)) wake(model, request->peer);
}

enum readiness messages_send_readiness(const struct model *model, const struct entry *request) {
  const struct send_head *head = record_head(model->store, request->record);
  size_t size = record_bytes(model->store, request->record, 2).size;
  if (head->mode == SEND_SYNCHRONOUS) return BLOCKED;
  return size < model->options.buffered_below ? READY : size < model->options.synchronous_from ? REFUSABLE : BLOCKED;
}

bool messages_match_forced(struct model *model, int rank) {
  const entries *requests = view(model, rank, REQUESTS), *inbox = view(model, rank, INBOX);
  bool matched = false;
  for (size_t i = 0; inbox->count && i < requests->count; i++) {
    if (!is_open_receive(&requests->items[i])) continue;
    struct pattern pattern = pattern_of(model, requests->items[i].record);
    if (pattern.source == ANY_RANK || lessons_cover(model, LESSON_CANCELLED, requests->items[i].record)) continue;
    size_t found = messages_next_candidate(model, rank, pattern, NONE);
    if (found == NONE || messages_first_taker(model, rank, i, &inbox->items[found]) != NONE ||
        messages_may_vanish(model, &inbox->items[found]))
      continue;
    messages_match(model, &(struct transition){.rank = rank, .first = (uint32_t)i, .second = (uint32_t)found});
    matched = true;
  }
  return matched;
}

static bool can_cancel(const struct model *model, int rank, const struct entry *request) {
  if (!(request->flags & CANCELLING)) return false;
  return request->kind == REQUEST_RECEIVE ||
         !(view(model, request->peer, INBOX)->items[messages_message_of(model, rank, request)].flags & CLAIMED);
}

void messages_offer(struct model *model, int rank, struct choices *choices) {
  const entries *requests = view(model, rank, REQUESTS), *inbox = view(model, rank, INBOX);
  for (uint32_t i = 0; i < requests->count; i++) {
    const struct entry *request = &requests->items[i];
    uint32_t group = request_group(model, rank, i);
    if (inbox->count && is_open_receive(request)) {
      struct pattern pattern = pattern_of(model, request->record);
      for (size_t at = NONE; (at = messages_next_candidate(model, rank, pattern, at)) != NONE;)
        if (messages_first_taker(model, rank, i, &inbox->items[at]) == NONE)
          array_push(&choices->transitions, {TRANSITION_MATCH, 0, rank, group, i, (uint32_t)at, 0});
    }
    if (can_cancel(model, rank, request))
      array_push(&choices->transitions, {TRANSITION_CANCEL, 0, rank, group, i, 0, 0});
  }
}

void messages_cancel(struct model *model, int rank, size_t index) {
  struct entry *request = &edit(model, rank, REQUESTS)->items[index];
  if (model->observer.trace)
    trace_choose(model->observer.trace, request->event,
                 alloc_format("rank %d's MPI_Cancel succeeded before this was matched", rank));
  if (request->kind == REQUEST_RECEIVE) {
    delivery_forget_post(model, rank, request);
    former_fill(model, request->record, 0);
    request->flags = COMPLETE | CANCELLED | (request->flags & RELEASED);
    request->clock = 0;
    wake(model, rank);
    return;
  }
  int destination = request->peer;
  size_t at = messages_message_of(model, rank, request);
  entries *inbox = edit_inbox(model, destination, rank);
  struct entry message = inbox->items[at];
  array_remove(inbox, at);
  complete_send(model, &message, CANCELLED, 0);
  wake(model, destination);
}
