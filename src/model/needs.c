// The dependencies between groups of transitions, from which the search builds stubborn sets. For a transition that
// is enabled, a group needs whatever could disable or change it. For one that isn't, it needs some group that has to
// move before it can be. docs/semantics.md has the argument.
#include "model/collectives.h"
#include "model/delivery.h"
#include "model/laps.h"
#include "model/lessons.h"
#include "model/spin.h"
#include "model/waits.h"

// What has to move before a receive takes the message.
static void need_match(const struct model *model, int rank, const struct entry *message, struct closure *closure) {
  size_t requests = view(model, rank, REQUESTS)->count;
  size_t taker = message->flags & CLAIMED ? NONE : messages_first_taker(model, rank, requests, message);
  if (taker == NONE)
    need_rank(model, rank, closure);
  else
    need(closure, request_group(model, rank, taker));
}

static void need_send_match(const struct model *model, int rank, const struct entry *request, struct closure *closure) {
  size_t index = messages_message_of(model, rank, request);
  need_match(model, request->peer, &view(model, request->peer, INBOX)->items[index], closure);
}

// Any one of the missing members will do. One that can't move, or is in the set already, costs nothing.
static void need_member(struct model *model, int rank, const struct entry *request, struct closure *closure) {
  words *missing = &model->waits->ranks;
  collectives_missing(model, rank, request, true, missing);
  if (!missing->count) return;
  int chosen = (int)missing->items[0];
  array_each(member, missing) {
    if (closure_has(closure, *member) || has_ended(model, (int)*member)) return;
    if ((int)*member == closure->rank) chosen = closure->rank;
  }
  need_rank(model, chosen, closure);
}

static void need_drain(const struct model *model, int rank, const struct entry *request, struct closure *closure) {
  for (int destination = 0; destination < model->size; destination++) {
    array_each(message, view(model, destination, INBOX)) {
      if (!delivery_holds_up(model, rank, request, message) || messages_send_readiness(model, message) != BLOCKED)
        continue;
      need_match(model, destination, message, closure);
      return;
    }
  }
}

// For a request that is blocked.
static void need_completion(struct model *model, int rank, size_t index, struct closure *closure) {
  const struct entry *request = &view(model, rank, REQUESTS)->items[index];
  switch (request->kind) {
  case REQUEST_SEND: need_send_match(model, rank, request, closure); break;
  case REQUEST_RECEIVE: need(closure, request_group(model, rank, index)); break;
  case REQUEST_JOIN: need_member(model, rank, request, closure); break;
  case REQUEST_DRAIN: need_drain(model, rank, request, closure); break;
  default: windows_need_completion(model, rank, request, closure); break;
  }
}

// A wait for all needs only one of its blocked requests, and a receive that is in the set already costs nothing.
static size_t cheapest_blocker(const struct model *model, int rank, const struct closure *closure) {
  size_t chosen = NONE;
  array_each(awaited, &model->waits->awaited) {
    if (awaited->readiness != BLOCKED) continue;
    if (closure_has(closure, request_group(model, rank, awaited->laggard))) return awaited->laggard;
    if (chosen == NONE) chosen = awaited->laggard;
  }
  return chosen;
}

static void needs_of_wait(struct model *model, int rank, uint32_t call, struct closure *closure) {
  const struct waits *waits = waits_evaluate(model, rank, call);
  const entries *requests = view(model, rank, REQUESTS);
  for (size_t i = 0; waits->cancelling && i < requests->count; i++)
    if (requests->items[i].flags & CANCELLING) need(closure, request_group(model, rank, i));
  if (waits->least != BLOCKED) return;
  if (waits->head.mode == WAIT_ALL) {
    need_completion(model, rank, cheapest_blocker(model, rank, closure), closure);
    return;
  }
  array_each(awaited, &waits->awaited) {
    if (awaited->readiness == BLOCKED) need_completion(model, rank, awaited->laggard, closure);
  }
}

// For a receive or a probe, which comes after `earlier` requests of the rank.
static void needs_of_pattern(struct model *model, int rank, uint32_t record, size_t earlier, bool assuming,
                             struct closure *closure) {
  struct pattern pattern = pattern_of(model, record);
  struct word_list senders = messages_senders(model, record);
  for (size_t i = 0; i < senders.count; i++) {
    pattern.source = (int32_t)senders.items[i];
    size_t found = messages_next_candidate(model, rank, pattern, NONE);
    if (found == NONE) {
      if (!assuming) need_rank(model, pattern.source, closure);
      continue;
    }
    const struct entry *message = &view(model, rank, INBOX)->items[found];
    size_t taker = messages_first_taker(model, rank, earlier, message);
    if (taker != NONE) need(closure, request_group(model, rank, taker));
    if (messages_may_vanish(model, message))
      need(closure, request_group(model, message->peer, messages_request_of(model, message)));
  }
}

static struct word_list calls_of(struct model *model, int rank) {
  struct word_list parked = laps_parked_calls(model, rank);
  return parked.count ? parked : (struct word_list){&model->rank[rank].call, 1};
}

static void needs_of_call(struct model *model, int rank, bool assuming, struct closure *closure) {
  size_t released = waits_released_match(model, rank);
  if (released != NONE) need(closure, request_group(model, rank, released));
  struct word_list calls = calls_of(model, rank);
  for (const uint32_t *call = calls.items; call < calls.items + calls.count; call++) {
    enum record_kind kind = record_kind(model->store, *call);
    if (kind == RECORD_WAIT) needs_of_wait(model, rank, *call, closure);
    if (kind == RECORD_PROBE)
      needs_of_pattern(model, rank, *call, view(model, rank, REQUESTS)->count, assuming, closure);
    if (kind == RECORD_WINDOW_POLL && spin_is_polling(model, rank)) windows_need_writers(model, rank, closure);
  }
}

static void needs_of_request(struct model *model, int rank, size_t index, bool assuming, struct closure *closure) {
  const struct entry *request = &view(model, rank, REQUESTS)->items[index];
  if (request->flags & COMPLETE) return;
  if (request->kind == REQUEST_RECEIVE) {
    needs_of_pattern(model, rank, request->record, index, assuming, closure);
    if (!(request->flags & CANCELLING) && lessons_cover(model, LESSON_CANCELLED, request->record))
      need_rank(model, rank, closure);
  } else if (request->kind == REQUEST_SEND) {
    need_rank(model, rank, closure);
    if (!(request->flags & CANCELLING)) return;
    need_rank(model, request->peer, closure);
    need_send_match(model, rank, request, closure);
  }
}

static int rank_of_group(const struct model *model, uint32_t group) {
  size_t low = 0, high = (size_t)model->size;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    *(model->first_group.items[middle] <= group ? &low : &high) = middle;
  }
  return (int)low;
}

void model_needs(struct model *model, uint32_t group, bool assuming, struct closure *closure) {
  if (group < (uint32_t)model->size) {
    needs_of_call(model, (int)group, assuming, closure);
    return;
  }
  int rank = rank_of_group(model, group);
  if (group < access_group(model, rank, 0))
    needs_of_request(model, rank, group - request_group(model, rank, 0), assuming, closure);
  else
    windows_needs(model, rank, group, closure);
}

static bool only_probes(struct model *model, int rank) {
  struct word_list calls = calls_of(model, rank);
  for (size_t i = 1; i < calls.count; i++)
    if (calls.items[i] != calls.items[0]) return false;
  return call_kind(model, rank) == RECORD_PROBE;
}

bool model_may_assume(struct model *model, const struct transition *transition) {
  int rank = transition->rank;
  uint32_t record = model->rank[rank].call;
  if (transition->kind == TRANSITION_MATCH) {
    const struct entry *request = &view(model, rank, REQUESTS)->items[transition->first];
    if (request->flags & (RELEASED | CANCELLING)) return false;
    record = request->record;
  } else if (transition->kind != TRANSITION_ANSWER || !only_probes(model, rank)) {
    return false;
  }
  return pattern_of(model, record).source == ANY_RANK && !lessons_cover(model, LESSON_LATE_SENDER, record);
}
