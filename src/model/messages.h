// Point-to-point communication: posting, matching within non-overtaking and posting order, probing and cancelling.
#ifndef AISLINN_MODEL_MESSAGES_H
#define AISLINN_MODEL_MESSAGES_H

#include "model/state.h"

// What a receive or a probe accepts.
struct pattern {
  uint64_t context;
  int32_t source, tag;
};

// Of a RECORD_RECEIVE or a RECORD_PROBE.
static inline struct pattern pattern_of(const struct model *model, uint32_t record) {
  const struct store *store = model->store;
  if (record_kind(store, record) == RECORD_PROBE) {
    const struct probe_head *head = record_head(store, record);
    return (struct pattern){head->context, head->source, head->tag};
  }
  const struct receive_head *head = record_head(store, record);
  return (struct pattern){head->context, head->source, head->tag};
}

static inline bool pattern_accepts(struct pattern pattern, int sender, const struct send_head *send) {
  return pattern.context == send->context && (pattern.source == ANY_RANK || pattern.source == sender) &&
         (pattern.tag == ANY_TAG || pattern.tag == send->tag);
}

static inline bool is_open_receive(const struct entry *request) {
  return request->kind == REQUEST_RECEIVE && !(request->flags & COMPLETE);
}

// The ranks that could send what the record's pattern accepts.
struct word_list messages_senders(const struct model *model, uint32_t record);

#define NONE SIZE_MAX

// Walks over the first message of each sender that the pattern accepts: pass NONE, then the previous result.
size_t messages_next_candidate(const struct model *model, int rank, struct pattern pattern, size_t previous);

// The first open receive, among the rank's first `count` requests, that accepts the message; or NONE. It has priority
// over later receives and over probes.
size_t messages_first_taker(const struct model *model, int rank, size_t count, const struct entry *message);

// The request of a linked message, and the message of an incomplete send request.
size_t messages_request_of(const struct model *model, const struct entry *message);
size_t messages_message_of(const struct model *model, int sender, const struct entry *request);

// Whether its sender may still take the message back.
bool messages_may_vanish(struct model *model, const struct entry *message);

void messages_post_send(struct model *model, int rank, struct entry send);
void messages_post_receive(struct model *model, int rank, struct entry receive);
void messages_cancel_slot(struct model *model, int rank, uint32_t slot);

// Lets a send's message go on without its request, which the caller removes.
void messages_unlink(struct model *model, int rank, const struct entry *request);

enum readiness messages_send_readiness(const struct model *model, const struct entry *request);

bool messages_match_forced(struct model *model, int rank);
void messages_offer(struct model *model, int rank, struct choices *choices);
void messages_match(struct model *model, const struct transition *match);
void messages_cancel(struct model *model, int rank, size_t index);

#endif
