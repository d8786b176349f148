#include "model/footprint.h"

#include "model/lessons.h"
#include "model/messages.h"

// These make transitions look at ranks that take no part in them.
static bool is_plain(const struct model *model) {
  return !model->has_facts && !model->has_windows && !model->has_assumed && !lessons_any(model, LESSON_CANCELLED) &&
         !lessons_any(model, LESSON_READY_SENDS);
}

bool model_find_pair(const struct model *model, const struct transition *transition, struct pair *pair) {
  if (transition->kind != TRANSITION_MATCH || transition->flags || !is_plain(model)) return false;
  *pair = (struct pair){transition->rank, view(model, transition->rank, INBOX)->items[transition->second].peer};
  return true;
}

void model_confine(struct model *model, struct pair pair) {
  model->pair = pair;
  model->confined = true;
}

bool model_was_confined(struct model *model) {
  bool confined = model->confined && is_plain(model);
  model->confined = false;
  return confined;
}

static bool is_in_pair(const struct model *model, int rank) {
  return rank == model->pair.receiver || rank == model->pair.sender;
}

// Rounds leave wildcards alone, so they look only at the messages of the ranks that are named.
static bool looks_within_pair(const struct model *model, uint32_t record) {
  int source = pattern_of(model, record).source;
  return source == ANY_RANK || is_in_pair(model, source);
}

static bool is_confined(const struct model *model, int rank) {
  array_each(request, view(model, rank, REQUESTS)) {
    if (request->kind > REQUEST_RECEIVE || request->flags & RELEASED) return false;
    if (is_open_receive(request) && !looks_within_pair(model, request->record)) return false;
  }
  return call_kind(model, rank) != RECORD_PROBE || looks_within_pair(model, model->rank[rank].call);
}

void footprint_note_rank(struct model *model, int rank) {
  model->confined = model->confined && is_in_pair(model, rank) && is_confined(model, rank);
}

void footprint_note_effect(struct model *model, enum record_kind kind, uint32_t record) {
  if (!model->confined) return;
  if (kind == RECORD_SEND)
    model->confined = ((const struct send_head *)record_head(model->store, record))->mode <= SEND_SYNCHRONOUS;
  else if (kind == RECORD_RECEIVE)
    model->confined = !((const struct receive_head *)record_head(model->store, record))->claimed;
  else
    model->confined = kind == RECORD_WAIT || kind == RECORD_PROBE || kind == RECORD_TEXT || kind == RECORD_PROFILE ||
                      kind == RECORD_EXIT;
}
