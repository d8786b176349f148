#include "findings/trace.h"

#include "support/invariant.h"

enum { FIRST_EVENTS = 2000, LAST_EVENTS = 100000, BRIEFER = 50 };

static void event_free(struct event *event) {
  free(event->calls.items);
  free(event->text);
  free(event->choice);
}

void trace_free(struct trace *trace) {
  array_each(event, &trace->events) event_free(event);
  free(trace->events.items);
  free(trace->printed.items);
  free(trace->tallies.items);
  if (trace->tally_keys.width) tuples_free(&trace->tally_keys);
  *trace = (struct trace){0};
}

void trace_drop_events(struct trace *trace, size_t first, size_t count) {
  assert(first + count <= trace->events.count);
  if (!count) return;
  if (trace->events.count < trace->last_id) {
    size_t end = first + count > trace->gap ? first + count : trace->gap;
    first = first < trace->gap ? first : trace->gap;
    count = end - first;
  }
  trace->gap = first;
  struct event *dropped = trace->events.items + first;
  for (size_t i = 0; i < count; i++) {
    if (dropped[i].kind == EVENT_CALL) trace->tallies.items[dropped[i].tally].left_out++;
    event_free(&dropped[i]);
  }
  trace->events.count -= count;
  memmove(dropped, dropped + count, (trace->events.count - first) * sizeof *dropped);
  trace->events.room = trace->events.count + 1;
  trace->events.items = alloc_resize(trace->events.items, trace->events.room, sizeof *dropped);
}

void trace_drop_printed(struct trace *trace, size_t count) {
  assert(count <= trace->printed.count);
  if (!count) return;
  trace->printed.count -= count;
  memmove(trace->printed.items, trace->printed.items + count, trace->printed.count * sizeof(struct printed));
  trace->printed.room = trace->printed.count + 1;
  trace->printed.items = alloc_resize(trace->printed.items, trace->printed.room, sizeof(struct printed));
}

// Once there are half as many last events again, those go.
static void drop_middle(struct trace *trace) {
  size_t scale = trace->brief ? BRIEFER : 1, first = FIRST_EVENTS / scale, last = LAST_EVENTS / scale,
         dropped = last / 2;
  if (trace->events.count >= first + dropped + last) trace_drop_events(trace, first, dropped);
}

uint32_t trace_add(struct trace *trace, struct event event) {
  drop_middle(trace);
  event.id = ++trace->last_id;
  array_push(&trace->events, event);
  if (trace->on_event) trace->on_event(trace->context, &event);
  if (event.kind == EVENT_OUTPUT) array_push(&trace->printed, {event.rank, event.record});
  return event.id;
}

void trace_count_call(struct trace *trace, struct event *call, uint32_t source_stack, uint32_t function) {
  if (!trace->tally_keys.width) tuples_init(&trace->tally_keys, 3);
  call->tally = tuples_add(&trace->tally_keys, (uint32_t[]){(uint32_t)call->rank, source_stack, function});
  if (call->tally == trace->tallies.count) array_push(&trace->tallies, {call->rank, .site = call->site});
  call->ordinal = ++trace->tallies.items[call->tally].calls;
}

static int compare_id(const void *id, const void *event) {
  uint32_t left = *(const uint32_t *)id, right = ((const struct event *)event)->id;
  return (left > right) - (left < right);
}

struct event *trace_find(const struct trace *trace, uint32_t id) {
  if (!trace->events.count) return NULL;
  return bsearch(&id, trace->events.items, trace->events.count, sizeof(struct event), compare_id);
}

void trace_bring_back(struct trace *trace, uint32_t id) {
  struct event *call = trace_find(trace, id);
  assert(call && call->kind == EVENT_CALL);
  struct call_tally *tally = &trace->tallies.items[call->tally];
  if (!tally->left_out) return;
  tally->left_out--;
  call->ordinal = --tally->calls;
}

void trace_choose(struct trace *trace, uint32_t id, char *choice) {
  struct event *event = trace_find(trace, id);
  if (event && !event->choice)
    event->choice = choice;
  else
    free(choice);
}
