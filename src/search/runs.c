#include "search/runs.h"

#include <math.h>

json_t *runs_count(const struct search *search) {
  const struct components *components = &search->components;
  if (!search->finished || components->has_cycle) return json_null();
  double *paths = alloc_zeroed(search->expansion.graph.nodes.count, sizeof *paths);
  array_each(state, &components->states) {
    paths[*state] = !search->expansion.graph.nodes.items[*state].edge_count;
    graph_each_edge(edge, &search->expansion.graph, *state) paths[*state] +=
        paths[edge_target(&search->expansion.graph, edge)];
  }
  double count = paths[ROOT];
  free(paths);
  return count < 0x1p53 ? json_integer((json_int_t)count) : json_real(isfinite(count) ? count : 0x1p1023);
}

enum { MEASURES = 4 };

// From a component to the end.
struct spread {
  bool ends;
  uint64_t least[MEASURES], most[MEASURES];
};

static void measure_edge(const struct search *search, size_t edge, uint32_t rank, uint64_t sums[MEASURES]) {
  const struct store *store = search->expansion.findings->store;
  struct label label = edge_label(&search->expansion.graph, edge);
  for (const struct label_item *item = label.items; item && item < label.items + label.count; item++) {
    if (item->rank != rank || item->kind != LABEL_PROFILE) continue;
    const struct profile_head *head = record_head(store, item->record);
    sums[0] += head->instructions;
    sums[1] += head->allocations;
    sums[2] += head->allocated_bytes;
    sums[3] += *(const uint64_t *)record_bytes(store, item->record, 1).bytes;
  }
}

static void widen(struct spread *spread, const struct spread *rest, const uint64_t sums[MEASURES]) {
  for (int i = 0; i < MEASURES; i++) {
    if (!spread->ends || rest->least[i] + sums[i] < spread->least[i]) spread->least[i] = rest->least[i] + sums[i];
    if (rest->most[i] + sums[i] > spread->most[i]) spread->most[i] = rest->most[i] + sums[i];
  }
  spread->ends = true;
}

static struct spread measure_rank(const struct search *search, uint32_t rank) {
  const struct components *components = &search->components;
  struct spread *spreads = alloc_zeroed(components->ends.count, sizeof *spreads);
  array_each(state, &components->states) {
    struct spread *own = &spreads[components->of.items[*state]];
    if (search->expansion.graph.nodes.items[*state].flags & NODE_COMPLETE) own->ends = true;
    graph_each_edge(edge, &search->expansion.graph, *state) {
      const struct spread *rest = &spreads[components->of.items[edge_target(&search->expansion.graph, edge)]];
      if (rest == own || !rest->ends) continue;
      uint64_t sums[MEASURES] = {0};
      measure_edge(search, edge, rank, sums);
      widen(own, rest, sums);
    }
  }
  struct spread whole = spreads[components->of.items[ROOT]];
  free(spreads);
  return whole;
}

json_t *runs_profile(const struct search *search, int size) {
  static const char *const NAMES[MEASURES] = {"instructions", "allocations", "allocated_bytes", "mpi_calls"};
  json_t *profile = json_array();
  for (int rank = 0; search->finished && rank < size; rank++) {
    struct spread spread = measure_rank(search, (uint32_t)rank);
    if (!spread.ends) break;
    json_t *entry = json_pack("{si}", "rank", rank);
    for (int i = 0; i < MEASURES; i++)
      json_object_set_new(entry, NAMES[i], json_pack("[II]", (json_int_t)spread.least[i], (json_int_t)spread.most[i]));
    json_array_append_new(profile, entry);
  }
  return profile;
}

static bool edge_raises(const struct graph *graph, size_t edge, uint32_t finding) {
  struct label label = edge_label(graph, edge);
  for (size_t i = 0; i < label.count; i++)
    if (label.items[i].kind == LABEL_LEAK && label.items[i].finding == finding) return true;
  return false;
}

static bool some_run_avoids(const struct graph *graph, uint32_t finding) {
  bool *reached = alloc_zeroed(graph->nodes.count, sizeof *reached), avoided = false;
  words pending = {0};
  array_push(&pending, ROOT);
  while (pending.count && !avoided) {
    uint32_t state = pending.items[--pending.count];
    avoided = graph->nodes.items[state].flags & NODE_COMPLETE;
    graph_each_edge(edge, graph, state) {
      if (reached[edge_target(graph, edge)] || edge_raises(graph, edge, finding)) continue;
      reached[edge_target(graph, edge)] = true;
      array_push(&pending, edge_target(graph, edge));
    }
  }
  free(reached);
  free(pending.items);
  return avoided;
}

void runs_classify_leaks(const struct search *search) {
  for (uint32_t i = 0; i < search->expansion.findings->all.count; i++) {
    struct finding *finding = search->expansion.findings->all.items[i];
    if (finding->kind == FINDING_MEM_LEAK && !finding->ignored && some_run_avoids(&search->expansion.graph, i))
      findings_reclassify(search->expansion.findings, finding, FINDING_MEM_NONDETERMINISTIC_LEAK);
  }
}
