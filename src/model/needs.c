#include "model/needs.h"

#include "model/collectives/collectives.h"
#include "model/files/file_accesses.h"
#include "model/files/file_calls.h"
#include "model/messages/buffering.h"
#include "model/messages/matching.h"
#include "model/polling/loops.h"
#include "model/polling/spin.h"
#include "model/requests/waits.h"
#include "model/state/groups.h"
#include "model/state/lessons.h"
#include "model/state/threads.h"
#include "model/windows/accesses.h"
#include "model/windows/grants.h"
#include "model/windows/synchronisation.h"

// What has to move before a receive takes the message: the first that wants it, or else its rank, to post one.
static void need_match(const struct cursor *cursor, int rank, const struct message *message, struct closure *closure) {
  size_t requests = view(cursor, rank)->requests.count;
  size_t taker = message->claimed ? NONE : matching_first_taker(cursor, rank, requests, message);
  if (taker == NONE)
    need_rank(cursor, rank, closure);
  else
    need(closure, request_group(cursor, rank, taker));
}

static void need_send_match(const struct cursor *cursor, int rank, const struct request *send,
                            struct closure *closure) {
  size_t index = matching_message_of(cursor, rank, send);
  need_match(cursor, send->peer, &view(cursor, send->peer)->inbox.items[index], closure);
}

// Any one of the missing members will do. One that can't move, or is in the set already, costs nothing.
static void need_member(struct cursor *cursor, int rank, const struct request *request, struct closure *closure) {
  words *missing = &cursor->scratch;
  collectives_needed(cursor, rank, request, missing);
  assert(missing->count);
  int chosen = (int)missing->items[0];
  array_each(member, missing) {
    if (closure_has(closure, call_group((int)*member)) || has_ended(cursor, (int)*member)) return;
    if ((int)*member == closure->rank) chosen = closure->rank;
  }
  need_rank(cursor, chosen, closure);
}

static void need_drain(const struct cursor *cursor, int rank, const struct request *drain, struct closure *closure) {
  for (int destination = 0; destination < cursor->size; destination++) {
    array_each(message, &view(cursor, destination)->inbox) {
      if (!buffering_holds_up(cursor, rank, drain, message) ||
          matching_send_readiness(cursor, message->record) != BLOCKED)
        continue;
      need_match(cursor, destination, message, closure);
      return;
    }
  }
  UNREACHABLE();
}

// For a request that is blocked.
static void need_completion(struct cursor *cursor, int rank, size_t index, struct closure *closure) {
  const struct request *request = &view(cursor, rank)->requests.items[index];
  switch (request->kind) {
  case REQUEST_SEND: need_send_match(cursor, rank, request, closure); return;
  case REQUEST_RECEIVE: need(closure, request_group(cursor, rank, index)); return;
  case REQUEST_JOIN: need_member(cursor, rank, request, closure); return;
  case REQUEST_DRAIN: need_drain(cursor, rank, request, closure); return;
  case REQUEST_ACCESS: need(closure, access_group(cursor, rank, accesses_find(cursor, rank, request))); return;
  case REQUEST_FILE: need(closure, file_access_group(cursor, rank, file_accesses_find(cursor, rank, request))); return;
  case REQUEST_SYNCHRONISATION:
    synchronisation_needs(cursor, synchronisation_of(cursor, rank, request), closure);
    return;
  }
  UNREACHABLE();
}

// A wait for all needs only one of its blocked requests, and a receive that is in the set already costs nothing.
static size_t cheapest_blocker(const struct cursor *cursor, int rank, const struct closure *closure) {
  size_t chosen = NONE;
  array_each(awaited, &cursor->waits->awaited) {
    if (awaited->readiness != BLOCKED) continue;
    if (closure_has(closure, request_group(cursor, rank, awaited->laggard))) return awaited->laggard;
    if (chosen == NONE) chosen = awaited->laggard;
  }
  assert(chosen != NONE);
  return chosen;
}

// A request that can be complete stays so, and gives the same reply whenever it is reported, unless it is being
// cancelled. So only the blocked ones can add an answer.
static void needs_of_wait(struct cursor *cursor, int rank, uint32_t call, struct closure *closure) {
  const struct waits *waits = waits_evaluate(cursor, rank, call);
  const request_list *requests = &view(cursor, rank)->requests;
  for (size_t i = 0; waits->cancelling && i < requests->count; i++)
    if (requests->items[i].cancelling) need(closure, request_group(cursor, rank, i));
  if (waits->of_all != BLOCKED) return;
  if (waits->mode == WAIT_ALL) {
    need_completion(cursor, rank, cheapest_blocker(cursor, rank, closure), closure);
    return;
  }
  array_each(awaited, &waits->awaited) {
    if (awaited->readiness == BLOCKED) need_completion(cursor, rank, awaited->laggard, closure);
  }
}

// Any message that it accepts can be its own, and any receive of its rank can take one away, also one still to come.
static void needs_of_overtaking(const struct cursor *cursor, int rank, uint32_t record, struct closure *closure) {
  const struct rank_state *state = view(cursor, rank);
  struct word_list senders = matching_senders(cursor, record);
  need_rank(cursor, rank, closure);
  for (size_t i = 0; i < senders.count; i++) need_rank(cursor, (int)senders.items[i], closure);
  for (size_t i = 0; i < state->requests.count; i++)
    if (is_open_receive(&state->requests.items[i])) need(closure, request_group(cursor, rank, i));
  array_each(message, &state->inbox) {
    if (matching_may_vanish(cursor, message))
      need(closure, request_group(cursor, message->sender, matching_request_of(cursor, message)));
  }
}

// For a receive or a probe, which comes after `earlier` requests of the rank. Messages don't overtake, so of each
// sender only the first that it accepts can be its own. That changes only if a sender without one sends, if an earlier
// receive takes it, or if its send is cancelled. A later receive can't take it while this one wants it.
static void needs_of_pattern(const struct cursor *cursor, int rank, uint32_t record, size_t earlier, bool assuming,
                             struct closure *closure) {
  struct pattern pattern = pattern_of(cursor, record);
  if (pattern.overtakes) {
    needs_of_overtaking(cursor, rank, record, closure);
    return;
  }
  struct word_list senders = matching_senders(cursor, record);
  for (size_t i = 0; i < senders.count; i++) {
    pattern.source = (int32_t)senders.items[i];
    size_t found = matching_next_candidate(cursor, rank, pattern, NONE);
    if (found == NONE) {
      if (!assuming) need_rank(cursor, pattern.source, closure);
      continue;
    }
    const struct message *message = &view(cursor, rank)->inbox.items[found];
    size_t taker = matching_first_taker(cursor, rank, earlier, message);
    if (taker != NONE) need(closure, request_group(cursor, rank, taker));
    if (matching_may_vanish(cursor, message))
      need(closure, request_group(cursor, message->sender, matching_request_of(cursor, message)));
  }
}

static void needs_of_call(struct cursor *cursor, int rank, uint32_t call, bool assuming, struct closure *closure) {
  switch (call_kind_of(cursor->store, call)) {
  case CALL_WAIT: needs_of_wait(cursor, rank, call, closure); return;
  case CALL_PROBE: needs_of_pattern(cursor, rank, call, view(cursor, rank)->requests.count, assuming, closure); return;
  case CALL_FILE:
    if (!file_calls_is_forced(cursor, rank)) file_accesses_need_rivals(cursor, closure);
    return;
  case CALL_ATOMIC: accesses_need_writers(cursor, rank, closure); return;
  case CALL_WINDOW_POLL: // what it spins on is a need of its rank
  case CALL_START:
  case CALL_STUDY:
  case CALL_PAUSE:
  case CALL_REST:
  case CALL_TIMED:
  case CALL_BLOCKED: // only the rank's other threads bear on these
  case CALL_NONE: return;
  case CALL_SWITCH: break;
  }
  UNREACHABLE();
}

// The order of a rank's threads matters, so its group has the answers of all, and needs what any of them does.
static void needs_of_rank(struct cursor *cursor, int rank, bool assuming, struct closure *closure) {
  const request_list *requests = &view(cursor, rank)->requests;
  for (size_t i = 0; cursor->features & HAS_FREED_RECEIVES && i < requests->count; i++)
    if (requests->items[i].freed && is_open_receive(&requests->items[i]))
      need(closure, request_group(cursor, rank, i)); // its message would hold the answers back
  threads_each_call(cursor, rank) {
    if (spin_is_polling(cursor, rank)) accesses_need_writers(cursor, rank, closure);
    struct word_list calls = loops_calls(cursor, rank);
    for (size_t i = 0; i < calls.count; i++) needs_of_call(cursor, rank, calls.items[i], assuming, closure);
  }
}

// A send's only transition is its cancellation. Its rank asks for that, or withdraws the request by waiting for it; and
// once asked, it loses to a match, or to a matched probe of the destination.
static void needs_of_send(const struct cursor *cursor, int rank, const struct request *send, struct closure *closure) {
  need_rank(cursor, rank, closure);
  if (!send->cancelling) return;
  need_rank(cursor, send->peer, closure);
  need_send_match(cursor, rank, send, closure);
}

static void needs_of_request(struct cursor *cursor, int rank, size_t index, bool assuming, struct closure *closure) {
  const struct request *request = &view(cursor, rank)->requests.items[index];
  if (request->complete) return;
  switch (request->kind) {
  case REQUEST_SEND: needs_of_send(cursor, rank, request, closure); return;
  case REQUEST_RECEIVE:
    needs_of_pattern(cursor, rank, request->record, index, assuming, closure);
    if (!request->cancelling && lessons_cover(cursor, LESSON_CANCELLED, request->record))
      need_rank(cursor, rank, closure);
    return;
  case REQUEST_JOIN:
  case REQUEST_DRAIN:
  case REQUEST_ACCESS:
  case REQUEST_FILE:
  case REQUEST_SYNCHRONISATION: return; // these have no transitions of their own
  }
  UNREACHABLE();
}

void needs_add(struct cursor *cursor, uint32_t number, bool assuming, struct closure *closure) {
  struct group group = groups_find(cursor, number);
  switch (group.kind) {
  case GROUP_CALL: needs_of_rank(cursor, group.rank, assuming, closure); return;
  case GROUP_REQUEST: needs_of_request(cursor, group.rank, group.index, assuming, closure); return;
  case GROUP_ACCESS: accesses_needs(cursor, group.rank, group.index, closure); return;
  case GROUP_FILE_ACCESS: file_accesses_need_rivals(cursor, closure); return;
  case GROUP_EPOCH: grants_needs(cursor, group.rank, group.index, closure); return;
  }
  UNREACHABLE();
}

static bool only_probes(struct cursor *cursor, int rank) {
  struct word_list calls = loops_calls(cursor, rank);
  for (size_t i = 1; i < calls.count; i++)
    if (calls.items[i] != calls.items[0]) return false;
  return view(cursor, rank)->call_kind == CALL_PROBE && !spin_is_polling(cursor, rank);
}

static bool has_no_late_sender_yet(const struct cursor *cursor, uint32_t record) {
  struct pattern pattern = pattern_of(cursor, record);
  return pattern.source == ANY_RANK && !pattern.overtakes && !lessons_cover(cursor, LESSON_LATE_SENDER, record);
}

// Whether a rank that serves others while it tests may be taken to have heard from all of them.
static bool may_leave_loop(struct cursor *cursor, int rank) {
  uint32_t test = cursor->model->serves ? loops_test_among_probes(cursor, rank) : 0;
  return test && !spin_is_polling(cursor, rank) && !cursor->model->options.rules.overtaking &&
         !lessons_cover(cursor, LESSON_LATE_SENDER, test);
}

bool needs_may_assume(struct cursor *cursor, const struct transition *transition) {
  const struct rank_state *state = view(cursor, transition->rank);
  switch (transition->kind) {
  case TRANSITION_MATCH: {
    const struct request *receive = &state->requests.items[transition->request];
    return !receive->freed && !receive->cancelling && has_no_late_sender_yet(cursor, receive->record);
  }
  case TRANSITION_ANSWER:
    return only_probes(cursor, transition->rank) ? has_no_late_sender_yet(cursor, state->call)
                                                 : may_leave_loop(cursor, transition->rank);
  case TRANSITION_CANCEL:
  case TRANSITION_NO:
  case TRANSITION_NEWS:
  case TRANSITION_IDLE:
  case TRANSITION_GRANT:
  case TRANSITION_FILE:
  case TRANSITION_ACCESS: return false;
  }
  UNREACHABLE();
}
