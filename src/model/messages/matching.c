#include "model/messages/matching.h"

#include "model/state/lessons.h"
#include "model/state/lookup.h"

struct word_list matching_senders(const struct cursor *cursor, uint32_t record) {
  struct word_list senders = record_words(cursor->store, record, RECEIVE_SENDERS);
  if (senders.count) return senders;
  const void *head = record_head(cursor->store, record);
  const int32_t *source = record_kind(cursor->store, record) == RECORD_PROBE
                              ? &((const struct probe_head *)head)->source
                              : &((const struct receive_head *)head)->source;
  return (struct word_list){(const uint32_t *)source, *source >= 0};
}

static struct lookup_key key_of_pattern(struct pattern pattern) {
  return (struct lookup_key){
      {(uint32_t)pattern.context, (uint32_t)(pattern.context >> 32), (uint32_t)pattern.source, (uint32_t)pattern.tag}};
}

static struct pattern envelope_of(const struct cursor *cursor, const struct message *message) {
  const struct send_head *send = send_head(cursor, message->record);
  return (struct pattern){.context = send->context, .source = message->sender, .tag = send->tag};
}

static bool tag_of_message(const struct cursor *cursor, const void *message, struct lookup_key *key) {
  *key = key_of_pattern(envelope_of(cursor, message));
  return !((const struct message *)message)->claimed;
}

static bool context_of_message(const struct cursor *cursor, const void *message, struct lookup_key *key) {
  struct pattern envelope = envelope_of(cursor, message);
  envelope.tag = ANY_TAG;
  *key = key_of_pattern(envelope);
  return !((const struct message *)message)->claimed;
}

static bool record_of_message(const struct cursor *cursor, const void *message, struct lookup_key *key) {
  (void)cursor;
  *key = (struct lookup_key){{((const struct message *)message)->record}};
  return true;
}

static bool pattern_of_receive(const struct cursor *cursor, const void *entry, struct lookup_key *key) {
  const struct request *request = entry;
  if (is_open_receive(request)) *key = key_of_pattern(pattern_of(cursor, request->record));
  return is_open_receive(request);
}

// Narrows a look-up in an inbox to one sender's messages. Returns the index of their first.
static size_t narrow(struct lookup *lookup, const message_list *inbox, int sender) {
  size_t first = inbox_first_from(inbox, sender);
  lookup->sender = sender;
  lookup->entries = inbox->items + first;
  lookup->count = inbox_first_from(inbox, sender + 1) - first;
  return first;
}

// From `at` on, which is the first message of some sender.
static size_t look_up_candidate(const struct cursor *cursor, int rank, struct pattern pattern, size_t at) {
  const message_list *inbox = &view(cursor, rank)->inbox;
  struct lookup lookup = pattern.tag == ANY_TAG ? LOOKUP(MESSAGES_BY_CONTEXT, rank, inbox, context_of_message)
                                                : LOOKUP(MESSAGES_BY_TAG, rank, inbox, tag_of_message);
  for (; at < inbox->count && (pattern.source == ANY_RANK || pattern.source == inbox->items[at].sender);
       at += lookup.count) {
    struct pattern named = pattern;
    named.source = inbox->items[at].sender;
    narrow(&lookup, inbox, named.source);
    size_t found = lookup_in_index(cursor, &lookup, key_of_pattern(named), 0);
    if (found != NONE) return at + found;
  }
  return NONE;
}

size_t matching_next_candidate(const struct cursor *cursor, int rank, struct pattern pattern, size_t previous) {
  const message_list *inbox = &view(cursor, rank)->inbox;
  bool any = pattern.source == ANY_RANK;
  if (previous != NONE && !any && !pattern.overtakes) return NONE;
  size_t at = previous == NONE    ? inbox_first_from(inbox, any ? 0 : pattern.source)
              : pattern.overtakes ? previous + 1
                                  : inbox_first_from(inbox, inbox->items[previous].sender + 1);
  if (!pattern.overtakes && lookup_uses_index(cursor, inbox->count))
    return look_up_candidate(cursor, rank, pattern, at);
  for (; at < inbox->count && (any || inbox->items[at].sender == pattern.source); at++) {
    const struct message *message = &inbox->items[at];
    if (!message->claimed && pattern_accepts(pattern, message->sender, send_head(cursor, message->record))) return at;
  }
  return NONE;
}

// Four patterns accept a message.
static size_t look_up_taker(const struct cursor *cursor, int rank, size_t count, const struct message *message) {
  struct lookup lookup = LOOKUP(RECEIVES_BY_PATTERN, rank, &view(cursor, rank)->requests, pattern_of_receive);
  size_t first = NONE;
  for (unsigned wildcards = 0; wildcards < 4; wildcards++) {
    struct pattern pattern = envelope_of(cursor, message);
    if (wildcards & 1) pattern.source = ANY_RANK;
    if (wildcards & 2) pattern.tag = ANY_TAG;
    size_t found = lookup_in_index(cursor, &lookup, key_of_pattern(pattern), 0);
    if (found < first) first = found;
  }
  return first < count ? first : NONE;
}

size_t matching_first_taker(const struct cursor *cursor, int rank, size_t count, const struct message *message) {
  if (lookup_uses_index(cursor, count)) return look_up_taker(cursor, rank, count, message);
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
  if (!(cursor->features & HAS_FREED_RECEIVES)) return NONE;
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
  return (size_t)(lookup_open_request(cursor, message->sender, message->record) -
                  view(cursor, message->sender)->requests.items);
}

size_t matching_latest(const struct cursor *cursor, int rank, int sender, uint32_t send) {
  const message_list *inbox = &view(cursor, rank)->inbox;
  struct lookup lookup = LOOKUP(MESSAGES_BY_RECORD, rank, inbox, record_of_message);
  size_t first = narrow(&lookup, inbox, sender), found = lookup_last(cursor, lookup, (struct lookup_key){{send}});
  return found == NONE ? NONE : first + found;
}

// A record names its slot, so no later send has the same.
size_t matching_message_of(const struct cursor *cursor, int sender, const struct request *request) {
  assert(request->kind == REQUEST_SEND && !request->complete);
  size_t index = matching_latest(cursor, request->peer, sender, request->record);
  assert(index != NONE && view(cursor, request->peer)->inbox.items[index].has_request);
  return index;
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
