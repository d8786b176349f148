#include "model/explain/narration.h"

#include "model/messages/matching.h"
#include "model/polling/polls.h"
#include "model/requests/requests.h"
#include "model/requests/waits.h"

enum { MOST_REQUESTS_NAMED = 3 };

static const char *function_of(const struct cursor *cursor, uint32_t record) {
  return state_function(cursor, record, "call");
}

static char *leeway_text(const struct cursor *cursor, int rank, const struct request *request, bool taken) {
  const char *function = function_of(cursor, request->record);
  switch (request->kind) {
  case REQUEST_SEND:
    return alloc_format("rank %d's send to rank %d was %sbuffered", rank, request->peer, taken ? "" : "not ");
  case REQUEST_JOIN:
    return alloc_format("rank %d's %s %s", rank, function,
                        taken ? "ended before all ranks had joined" : "waited for all ranks to join");
  case REQUEST_DRAIN:
  case REQUEST_ACCESS:
  case REQUEST_SYNCHRONISATION:
    return alloc_format("rank %d's %s %s for the other side", rank, function, taken ? "did not wait" : "waited");
  case REQUEST_FILE:
  case REQUEST_RECEIVE: break; // these never return early
  }
  UNREACHABLE();
}

void narration_refusal(struct cursor *cursor, int rank, const struct request *request) {
  trace_choose(cursor->observer.trace, request->event, leeway_text(cursor, rank, request, false));
}

static void print_request(const struct cursor *cursor, const struct request *request, FILE *out) {
  if (request->kind == REQUEST_RECEIVE && request->send)
    fprintf(out, "the receive from rank %d", request->peer);
  else if (request->kind == REQUEST_SEND)
    fprintf(out, "the send to rank %d", request->peer);
  else
    fprintf(out, "its %s", function_of(cursor, request->record));
}

static void narrate_wait(struct cursor *cursor, int rank, struct event *event) {
  const struct waits *waits = cursor->waits;
  struct text text;
  FILE *out = text_open(&text);
  fprintf(out, "rank %d's %s reported ", rank, function_of(cursor, view(cursor, rank)->call));
  size_t count = 0;
  array_each(request, &view(cursor, rank)->requests) {
    size_t position = waits_position(waits, request);
    if (position == NONE || !waits->awaited.items[position].chosen) continue;
    event->early |= !request->complete && (request->kind == REQUEST_SEND || request->kind == REQUEST_JOIN);
    if (requests_readiness(cursor, rank, request) == REFUSABLE)
      trace_choose(cursor->observer.trace, request->event, leeway_text(cursor, rank, request, true));
    if (count && count < MOST_REQUESTS_NAMED) fputs(" and ", out);
    if (count++ < MOST_REQUESTS_NAMED) print_request(cursor, request, out);
  }
  if (!count) fputs("a request that was complete from the start", out);
  if (count > MOST_REQUESTS_NAMED) fprintf(out, " and %zu more", count - MOST_REQUESTS_NAMED);
  text_close(&text);
  if (waits->mode == WAIT_ALL)
    free(text.bytes);
  else
    event->choice = text.bytes;
}

uint32_t narration_call(struct cursor *cursor, int rank, uint32_t site) {
  struct rank_state *state = &cursor->rank[rank];
  struct event event = {EVENT_CALL, .rank = rank, .site = site, .thread = state->running};
  if (state->focus && state->running != state->traced)
    event.choice = alloc_format("rank %d's thread %d was next to call MPI", rank, state->running);
  state->traced = state->running;
  uint32_t source_stack = findings_source_stack(cursor->findings, site_stack(cursor->store, site));
  trace_count_call(cursor->observer.trace, &event, source_stack, site_call(cursor->store, site)->function);
  return trace_add(cursor->observer.trace, event);
}

void narration_answer(struct cursor *cursor, const struct transition *answer) {
  int rank = answer->rank;
  const struct rank_state *state = view(cursor, rank);
  if (state->call_kind == CALL_ATOMIC) return;
  struct event event = {EVENT_RETURN, .rank = rank, .call = state->event};
  if (answer->kind == TRANSITION_NO) {
    if (polls_can_say_yes(cursor, rank, state->call))
      event.choice =
          alloc_format("rank %d's %s found nothing yet, as a poll may", rank, function_of(cursor, state->call));
  } else if (answer->kind == TRANSITION_ANSWER && state->call_kind == CALL_WAIT) {
    narrate_wait(cursor, rank, &event);
  } else if (answer->kind == TRANSITION_ANSWER && state->call_kind == CALL_PROBE) {
    const struct message *found = &state->inbox.items[answer->answer.which];
    event.send = found->event;
    if (pattern_of(cursor, state->call).source == ANY_RANK)
      event.choice = alloc_format("rank %d's wildcard probe found rank %d's message", rank, found->sender);
  }
  trace_add(cursor->observer.trace, event);
}
