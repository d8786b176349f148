#include "findings/allowance.h"

enum {
  EVENT_COST = 2048,
  NUMBER_COST = 64,
  TEXT_COST = 16,     // of a byte that was printed, which JSON may write as six
  SCHEDULE_COST = 32, // of a byte of its JSON
  LEAST_SHARE = 16 << 10,
  FINDING_COST = 128 << 10, // with two such shares, its stacks and its part of the page
  LARGEST_WARNING_POOL = 64 << 20,
  LEAST_OUTPUT = 16,
  HEAD_FRACTION = 50, // of the events that stay, those from the beginning
};

static uint64_t limit_of(const struct findings *findings) {
  return findings->policy.memory_limit ? findings->policy.memory_limit : UINT64_MAX;
}

static uint64_t share_of(uint64_t pool, uint64_t spent) {
  return (pool > spent ? (pool - spent) / 2 : 0) + LEAST_SHARE;
}

static void spend(uint64_t *spent, uint64_t cost) {
  *spent += cost > LEAST_SHARE ? cost - LEAST_SHARE : 0;
}

size_t allowance_findings(const struct findings *findings) {
  return limit_of(findings) / FINDING_COST + 1;
}

// Each returns what it has spent.

static uint64_t fit_schedule(struct finding *finding, uint64_t share) {
  uint64_t cost = SCHEDULE_COST * json_dumpb(finding->schedule, NULL, 0, JSON_COMPACT);
  if (cost <= share) return cost;
  json_decref(finding->schedule);
  finding->schedule = json_null();
  return 0;
}

static size_t place_of(const struct store *store, const struct printed *printed) {
  return (size_t)printed->rank * STREAMS + record_words(store, printed->record, 0).items[0];
}

// Each stream keeps its last pieces, up to the first that is too much; so the report can tell that it was cut.
static uint64_t fit_output(const struct store *store, struct trace *trace, uint64_t share) {
  ARRAY(uint64_t) sizes = {0};
  size_t streams = 0, first = trace->printed.count;
  array_each(printed, &trace->printed) {
    array_extend(&sizes, place_of(store, printed) + 1);
    streams += !sizes.items[place_of(store, printed)];
    sizes.items[place_of(store, printed)] = 1;
  }
  if (!streams) return 0;
  uint64_t longest = share / TEXT_COST / streams + LEAST_OUTPUT, spent = 0;
  trace->longest_output = longest = longest < LONGEST_OUTPUT ? longest : LONGEST_OUTPUT;
  array_each(size, &sizes) *size = 0;
  for (size_t i = trace->printed.count; i--;) {
    uint64_t *size = &sizes.items[place_of(store, &trace->printed.items[i])];
    if (*size > longest) continue;
    *size += record_bytes(store, trace->printed.items[i].record, 1).size;
    trace->printed.items[--first] = trace->printed.items[i];
  }
  trace_drop_printed(trace, first);
  array_each(size, &sizes) spent += TEXT_COST * (*size < longest ? *size : longest);
  free(sizes.items);
  return spent;
}

static uint64_t event_cost(const struct store *store, const struct event *event) {
  size_t text = event->kind == EVENT_OUTPUT ? record_bytes(store, event->record, 1).size : 0;
  return EVENT_COST + NUMBER_COST * event->calls.count +
         TEXT_COST * (text < LONGEST_EVENT_TEXT ? text : LONGEST_EVENT_TEXT);
}

static uint64_t fit_events(const struct store *store, struct trace *trace, uint64_t share) {
  size_t head = 0, tail = 0;
  uint64_t spent = 0;
  while (head + tail < trace->events.count) {
    bool from_head = head < tail / HEAD_FRACTION;
    uint64_t cost = event_cost(store, &trace->events.items[from_head ? head : trace->events.count - 1 - tail]);
    if (spent + cost > share) break;
    spent += cost;
    ++*(from_head ? &head : &tail);
  }
  trace_drop_events(trace, head, trace->events.count - head - tail);
  return spent;
}

void allowance_fit(struct findings *findings, struct finding *finding) {
  uint64_t pool = limit_of(findings) / (finding->is_error ? 8 : 16);
  struct spending *spent = &findings->spent[finding->is_error];
  spend(&spent->schedules, fit_schedule(finding, share_of(pool, spent->schedules)));
  if (!finding->is_error && pool > LARGEST_WARNING_POOL) pool = LARGEST_WARNING_POOL;
  uint64_t share = share_of(pool, spent->traces), cost = fit_output(findings->store, &finding->trace, share / 2);
  spend(&spent->traces, cost + fit_events(findings->store, &finding->trace, share > cost ? share - cost : 0));
}
