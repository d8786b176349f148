#include "model/narration.h"

#include "findings/wording.h"
#include "model/waits.h"

enum { MOST_REQUESTS_NAMED = 3 };

static const char *function_of(const struct model *model, uint32_t record) {
  return wording_function(model->store, record_site(model->store, record), "call");
}

static void narrate_leeway(struct model *model, int rank, const struct entry *request, bool taken) {
  const char *function = function_of(model, request->record);
  char *choice;
  if (request->kind == REQUEST_SEND)
    choice = alloc_format("rank %d's send to rank %d was %sbuffered", rank, request->peer, taken ? "" : "not ");
  else if (request->kind == REQUEST_JOIN)
    choice = alloc_format("rank %d's %s %s", rank, function,
                          taken ? "ended before all ranks had joined" : "waited for all ranks to join");
  else
    choice = alloc_format("rank %d's %s %s for the other side", rank, function, taken ? "did not wait" : "waited");
  trace_choose(model->observer.trace, request->event, choice);
}

void narration_refusal(struct model *model, int rank, const struct entry *request) {
  narrate_leeway(model, rank, request, false);
}

static void print_request(const struct model *model, const struct entry *request, FILE *out) {
  if (request->kind == REQUEST_RECEIVE && request->result)
    fprintf(out, "the receive from rank %d", request->peer);
  else if (request->kind == REQUEST_SEND)
    fprintf(out, "the send to rank %d", request->peer);
  else
    fprintf(out, "its %s", function_of(model, request->record));
}

static void narrate_wait(struct model *model, int rank, struct event *event) {
  const struct waits *waits = model->waits;
  struct text text;
  FILE *out = text_open(&text);
  fprintf(out, "rank %d's %s reported ", rank, function_of(model, model->rank[rank].call));
  size_t count = 0;
  array_each(request, view(model, rank, REQUESTS)) {
    size_t position = waits_position(waits, request);
    if (position == NONE || !waits->awaited.items[position].chosen) continue;
    event->early |= !(request->flags & COMPLETE) && (request->kind == REQUEST_SEND || request->kind == REQUEST_JOIN);
    if (waits_readiness(model, rank, request) == REFUSABLE) narrate_leeway(model, rank, request, true);
    if (count && count < MOST_REQUESTS_NAMED) fputs(" and ", out);
    if (count++ < MOST_REQUESTS_NAMED) print_request(model, request, out);
  }
  if (!count) fputs("a request that was complete from the start", out);
  if (count > MOST_REQUESTS_NAMED) fprintf(out, " and %zu more", count - MOST_REQUESTS_NAMED);
  text_close(&text);
  if (waits->head.mode == WAIT_ALL)
    free(text.bytes);
  else
    event->choice = text.bytes;
}

void narration_answer(struct model *model, const struct transition *answer) {
  int rank = answer->rank;
  uint32_t call = model->rank[rank].call;
  struct event event = {EVENT_RETURN, .rank = rank, .call = model->rank[rank].event};
  if (answer->kind == TRANSITION_NO) {
    if (waits_can_say_yes(model, rank, call))
      event.choice = alloc_format("rank %d's %s found nothing yet, as a poll may", rank, function_of(model, call));
  } else if (call_kind(model, rank) == RECORD_WAIT) {
    narrate_wait(model, rank, &event);
  } else if (call_kind(model, rank) == RECORD_PROBE && pattern_of(model, call).source == ANY_RANK) {
    event.choice = alloc_format("rank %d's wildcard probe found rank %d's message", rank,
                                view(model, rank, INBOX)->items[answer->first].peer);
  }
  trace_add(model->observer.trace, event);
}
