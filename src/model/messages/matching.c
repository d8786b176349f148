#include "model/messages/matching.h"

#include "model/state/lessons.h"

struct word_list matching_senders(const struct cursor *cursor, uint32_t record) {
  struct word_list senders = record_words(cursor->store, record, RECEIVE_SENDERS);
  if (senders.count) return senders;
  const void *head = record_head(cursor->store, record);
  const int32_t *source = record_kind(cursor->store, record) == RECORD_PROBE
                              ? &((const struct probe_head *)head)->source
                              : &((const struct receive_head *)head)->source;
  return (struct word_list){(const uint32_t *)source, *source >= 0};
}

size_t matching_next_candidate(const struct cursor *cursor, int rank, struct pattern pattern, size_t previous) {
  const message_list *inbox = &view(cursor, rank)->inbox;
  bool any = pattern.source == ANY_RANK;
  if (previous != NONE && !any && !pattern.overtakes) return NONE;
  size_t at = previous == NONE    ? inbox_first_from(inbox, any ? 0 : pattern.source)
              : pattern.overtakes ? previous + 1
                                  : inbox_first_from(inbox, inbox->items[previous].sender + 1);
  for (; at < inbox->count && (any || inbox->items[at].sender == pattern.source); at++) {
    const struct message *message = &inbox->items[at];
    if (!message->claimed && pattern_accepts(pattern, message->sender, send_head(cursor, message->record))) return at;
  }
  return NONE;
}

size_t matching_first_taker(const struct cursor *cursor, int rank, size_t count, const struct message *message) {
  const struct request *requests = view(cursor, rank)->requests.items;
  for (size_t i = 0; i < count; i++)
    if (is_open_receive(&requests[i]) &&
        pattern_accepts(pattern_of(cursor, requests[i].record), message->sender, send_head(cursor, message->record)))
      return i;
  return NONE;
}

static bool has_prior_taker(const struct cursor *cursor, int rank, struct pattern pattern, size_t count,
                            const struct message *message) {
  if (!pattern.overtakes) return matching_first_taker(cursor, rank, count, message) != NONE;
  const struct request *requests = view(cursor, rank)->requests.items;
  for (size_t i = 0; i < count; i++) {
    if (!is_open_receive(&requests[i])) continue;
    struct pattern earlier = pattern_of(cursor, requests[i].record);
    if (!earlier.overtakes && pattern_accepts(earlier, message->sender, send_head(cursor, message->record)))
      return true;
  }
  return false;
}

size_t matching_next_available(const struct cursor *cursor, int rank, struct pattern pattern, size_t count,
                               size_t previous) {
  size_t at = previous;
  do at = matching_next_candidate(cursor, rank, pattern, at);
  while (at != NONE && has_prior_taker(cursor, rank, pattern, count, &view(cursor, rank)->inbox.items[at]));
  return at;
}

// Later messages of the source can't overtake it, later receives can't take it, and no earlier one wants it.
size_t matching_certain(const struct cursor *cursor, int rank, struct pattern pattern, size_t count) {
  if (pattern.source == ANY_RANK || pattern.overtakes) return NONE;
  size_t at = matching_next_available(cursor, rank, pattern, count, NONE);
  return at == NONE || matching_may_vanish(cursor, &view(cursor, rank)->inbox.items[at]) ? NONE : at;
}

size_t matching_freed_receive(const struct cursor *cursor, int rank) {
  const struct rank_state *state = view(cursor, rank);
  for (size_t i = 0; state->inbox.count && i < state->requests.count; i++) {
    const struct request *request = &state->requests.items[i];
    if (request->freed && is_open_receive(request) &&
        matching_certain(cursor, rank, pattern_of(cursor, request->record), i) != NONE)
      return i;
  }
  return NONE;
}

size_t matching_request_of(const struct cursor *cursor, const struct message *message) {
  assert(message->has_request);
  return (size_t)(state_open_request(cursor, message->sender, message->record) -
                  view(cursor, message->sender)->requests.items);
}

size_t matching_message_of(const struct cursor *cursor, int sender, const struct request *request) {
  assert(request->kind == REQUEST_SEND && !request->complete);
  const message_list *inbox = &view(cursor, request->peer)->inbox;
  for (size_t at = inbox_first_from(inbox, sender); at < inbox->count && inbox->items[at].sender == sender; at++)
    if (inbox->items[at].record == request->record && inbox->items[at].has_request) return at;
  UNREACHABLE();
}

bool matching_may_vanish(const struct cursor *cursor, const struct message *message) {
  return message->has_request && lessons_cover(cursor, LESSON_CANCELLED, message->record);
}

enum readiness matching_send_readiness(const struct cursor *cursor, uint32_t send) {
  const struct model_options *options = &cursor->model->options;
  size_t size = send_size(cursor, send);
  if (send_head(cursor, send)->mode == SEND_SYNCHRONOUS) return BLOCKED;
  return size < options->buffered_below ? READY : size < options->synchronous_from ? REFUSABLE : BLOCKED;
}
