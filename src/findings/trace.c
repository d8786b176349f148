#include "findings/trace.h"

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
  *trace = (struct trace){0};
}

// Once there are half as many last events again, those go.
static void drop_middle(struct trace *trace) {
  size_t scale = trace->brief ? BRIEFER : 1, first = FIRST_EVENTS / scale, last = LAST_EVENTS / scale,
         dropped = last / 2;
  if (trace->events.count < first + dropped + last) return;
  struct event *middle = trace->events.items + first;
  for (size_t i = 0; i < dropped; i++) event_free(&middle[i]);
  memmove(middle, middle + dropped, last * sizeof *middle);
  trace->events.count -= dropped;
}

uint32_t trace_add(struct trace *trace, struct event event) {
  drop_middle(trace);
  event.id = ++trace->last_id;
  array_push(&trace->events, event);
  if (event.kind == EVENT_OUTPUT) array_push(&trace->printed, {event.rank, event.record});
  return event.id;
}

static int compare_id(const void *id, const void *event) {
  uint32_t left = *(const uint32_t *)id, right = ((const struct event *)event)->id;
  return (left > right) - (left < right);
}

struct event *trace_find(const struct trace *trace, uint32_t id) {
  if (!trace->events.count) return NULL;
  return bsearch(&id, trace->events.items, trace->events.count, sizeof(struct event), compare_id);
}

void trace_choose(struct trace *trace, uint32_t id, char *choice) {
  struct event *event = trace_find(trace, id);
  if (event && !event->choice)
    event->choice = choice;
  else
    free(choice);
}
