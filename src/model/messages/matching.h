// Which message a receive or a probe can get, within non-overtaking and the order of posting. Nothing here changes the
// state.
#ifndef AISLINN_MODEL_MESSAGES_MATCHING_H
#define AISLINN_MODEL_MESSAGES_MATCHING_H

#include "model/state/state.h"

// The fields of a RECORD_SEND, and those of a RECORD_RECEIVE or a RECORD_PROBE.
enum { SEND_HEAD, SEND_SIGNATURE, SEND_DATA };
enum { RECEIVE_HEAD, RECEIVE_SIGNATURE, RECEIVE_SENDERS, RECEIVE_ASIDE };

static inline const struct send_head *send_head(const struct cursor *cursor, uint32_t send) {
  return record_head(cursor->store, send);
}

static inline size_t send_size(const struct cursor *cursor, uint32_t send) {
  return record_bytes(cursor->store, send, SEND_DATA).size;
}

static inline const struct receive_head *receive_head(const struct cursor *cursor, uint32_t receive) {
  return record_head(cursor->store, receive);
}

// The envelopes that a receive or a probe accepts.
struct pattern {
  uint64_t context;
  int32_t source, tag;
  bool overtakes; // a hint has given up the order of matching
};

// Of a RECORD_RECEIVE or a RECORD_PROBE.
static inline struct pattern pattern_of(const struct cursor *cursor, uint32_t record) {
  if (record_kind(cursor->store, record) == RECORD_PROBE) {
    const struct probe_head *head = record_head(cursor->store, record);
    return (struct pattern){head->context, head->source, head->tag, false};
  }
  assert(record_kind(cursor->store, record) == RECORD_RECEIVE);
  const struct receive_head *head = receive_head(cursor, record);
  return (struct pattern){head->context, head->source, head->tag, head->overtakes};
}

static inline bool pattern_accepts(struct pattern pattern, int sender, const struct send_head *send) {
  return pattern.context == send->context && (pattern.source == ANY_RANK || pattern.source == sender) &&
         (pattern.tag == ANY_TAG || pattern.tag == send->tag);
}

static inline bool is_open_receive(const struct request *request) {
  return request->kind == REQUEST_RECEIVE && !request->complete;
}

// The ranks that could send what the record's pattern accepts.
struct word_list matching_senders(const struct cursor *cursor, uint32_t record);

// Walks over the first message of each sender that the pattern accepts, or over all if it overtakes: pass NONE, then
// the previous result.
size_t matching_next_candidate(const struct cursor *cursor, int rank, struct pattern pattern, size_t previous);

// The first open receive, among the rank's first `count` requests, that accepts the message; or NONE. It has priority
// over later receives and over probes.
size_t matching_first_taker(const struct cursor *cursor, int rank, size_t count, const struct message *message);

// Walks over the candidates that no receive among the first `count` requests has priority for.
size_t matching_next_available(const struct cursor *cursor, int rank, struct pattern pattern, size_t count,
                               size_t previous);

// The message that a named source's receive or probe, which comes after `count` requests, is sure to get; or NONE.
size_t matching_certain(const struct cursor *cursor, int rank, struct pattern pattern, size_t count);

// A receive that nobody waits for fills its buffer as early as it can, so the rank's call waits while one is sure to
// match. Returns the index of such a request, or NONE.
size_t matching_freed_receive(const struct cursor *cursor, int rank);

// The last message with this record that the rank has from the sender, or NONE.
size_t matching_latest(const struct cursor *cursor, int rank, int sender, uint32_t send);

// The request of a message that has one, and the message of an incomplete send request.
size_t matching_request_of(const struct cursor *cursor, const struct message *message);
size_t matching_message_of(const struct cursor *cursor, int sender, const struct request *request);

// Whether its sender may still take the message back.
bool matching_may_vanish(const struct cursor *cursor, const struct message *message);

// Of a send whose message no receive has taken.
enum readiness matching_send_readiness(const struct cursor *cursor, uint32_t send);

#endif
