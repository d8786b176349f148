#include "search/outputs.h"

#include "search/texts.h"
#include "support/text_json.h"

static const double LARGEST_COUNT = 0x1p53; // that every reader of JSON holds exactly

struct stream {
  const struct search *search;
  uint32_t rank, number;
  struct texts texts;
  uint32_t *sets; // by component: what can be printed from there to an end
};

// STREAM_DROPPED if the item is no text.
static uint32_t stream_of(const struct store *store, struct label_item item) {
  if (item.kind != LABEL_TEXT) return STREAM_DROPPED;
  return record_words(store, item.record, 0).items[0];
}

static uint32_t prepend_label(struct stream *stream, size_t edge, uint32_t set) {
  const struct store *store = stream->texts.store;
  struct label label = edge_label(&stream->search->expansion.graph, edge);
  for (size_t i = label.count; i--;)
    if (label.items[i].rank == stream->rank && stream_of(store, label.items[i]) == stream->number)
      set = texts_prepend(&stream->texts, record_field(store, label.items[i].record, 1), set);
  return set;
}

// False if there is no end to the texts: a cycle prints, and can be left.
static bool collect_component(struct stream *stream, uint32_t component) {
  const struct graph *graph = &stream->search->expansion.graph;
  const struct components *components = &stream->search->components;
  struct word_list states = components_states(components, component);
  uint32_t set = 0;
  bool cycle_prints = false;
  for (size_t i = 0; i < states.count; i++) {
    if (graph->nodes.items[states.items[i]].flags & NODE_COMPLETE) set = TEXTS_NOTHING_PRINTED;
    graph_each_edge(edge, graph, states.items[i]) {
      uint32_t target = components->of.items[edge_target(graph, edge)];
      if (target == component)
        cycle_prints |= prepend_label(stream, edge, TEXTS_NOTHING_PRINTED) != TEXTS_NOTHING_PRINTED;
      else
        set = texts_unite(&stream->texts, set, prepend_label(stream, edge, stream->sets[target]));
    }
  }
  stream->sets[component] = set;
  return !(set && cycle_prints) && !stream->texts.overflowed;
}

// 0 if the texts can't be counted.
static uint32_t collect(struct stream *stream) {
  const struct components *components = &stream->search->components;
  stream->sets = alloc_zeroed(components->ends.count, sizeof *stream->sets);
  uint32_t done = 0;
  while (done < components->ends.count && collect_component(stream, done)) done++;
  uint32_t set = done == components->ends.count ? stream->sets[components->of.items[ROOT]] : 0;
  free(stream->sets);
  return set;
}

static void add_sample(void *samples, struct bytes text) {
  json_array_append_new(samples, text_json(text.bytes, text.size));
}

static json_t *describe(struct stream *stream, uint32_t set, size_t wanted) {
  json_t *samples = json_array();
  texts_list(&stream->texts, set, wanted, add_sample, samples);
  double count = texts_count(&stream->texts, set);
  return json_pack("{sissso?so}", "rank", stream->rank, "stream", stream_name(stream->number), "count",
                   set && count < LARGEST_COUNT ? json_integer((json_int_t)count) : NULL, "samples", samples);
}

// By rank: a bit for each stream on which it ever prints.
static uint8_t *find_printers(const struct search *search, int size) {
  uint8_t *printers = alloc_zeroed((size_t)size, 1);
  for (uint32_t id = 0; id < search->expansion.graph.label_lists.strings.count; id++) {
    struct label label = graph_label_list(&search->expansion.graph, id);
    for (size_t i = 0; i < label.count; i++)
      printers[label.items[i].rank] |= 1U << stream_of(search->expansion.findings->store, label.items[i]);
  }
  return printers;
}

json_t *outputs_report(const struct search *search, int size, const size_t samples[STREAMS]) {
  bool has_run = false;
  array_each(node, &search->expansion.graph.nodes) has_run |= search->finished && node->flags & NODE_COMPLETE;
  uint8_t *printers = find_printers(search, size);
  json_t *outputs = json_array();
  for (uint32_t rank = 0; rank < (uint32_t)size; rank++)
    for (uint32_t number = STREAM_OUT; number < STREAMS; number++) {
      struct stream stream = {.search = search, .rank = rank, .number = number};
      texts_init(&stream.texts, search->expansion.findings->store);
      uint32_t set = !has_run ? 0 : printers[rank] >> number & 1 ? collect(&stream) : TEXTS_NOTHING_PRINTED;
      json_array_append_new(outputs, describe(&stream, set, samples[number]));
      texts_free(&stream.texts);
    }
  free(printers);
  return outputs;
}
