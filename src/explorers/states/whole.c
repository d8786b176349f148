#include "explorers/states/whole.h"

static void pack_labels(const struct graph *graph, struct packer *packer) {
  pack_word(packer, (uint32_t)graph->label_lists.strings.count);
  for (uint32_t id = 0; id < graph->label_lists.strings.count; id++) {
    struct label label = graph_label_list(graph, id);
    pack_word(packer, (uint32_t)label.count);
    for (const struct label_item *item = label.items; item < label.items + label.count; item++) {
      pack_word(packer, (uint32_t)item->kind << 16 | item->rank);
      if (item->kind == LABEL_LEAK)
        pack_word(packer, item->finding);
      else
        pack_record(packer, item->record);
    }
  }
}

// Returns their ids in the whole graph.
static words unpack_labels(struct whole *whole, uint32_t from, struct unpacker *letter) {
  words ids = {0};
  label_items label = {0};
  for (uint32_t lists = unpack_word(letter); lists; lists--) {
    label.count = 0;
    for (uint32_t items = unpack_word(letter); items; items--) {
      uint32_t word = unpack_word(letter);
      struct label_item item = {.kind = word >> 16, .rank = (uint16_t)word};
      if (item.kind == LABEL_LEAK)
        item.finding = judging_finding(whole->judging, from, unpack_word(letter));
      else
        item.record = unpack_record(letter);
      array_push(&label, item);
    }
    array_push(&ids, graph_add_label(&whole->graph, &label));
  }
  free(label.items);
  return ids;
}

static void pack_choices(const uint64_t *choices, size_t sites, struct packer *packer) {
  for (uint32_t site = 0; site < sites; site++) {
    if (!choices[site]) continue;
    pack_word(packer, true);
    pack_site(packer, site);
    pack_plain(packer, choices[site]);
  }
  pack_word(packer, false);
}

static void unpack_choices(struct whole *whole, struct unpacker *letter) {
  while (unpack_word(letter)) {
    uint32_t site = unpack_site(letter);
    uint64_t choices;
    unpack_plain(letter, choices);
    array_extend(&whole->choices, (size_t)site + 1);
    whole->choices.items[site] += choices;
  }
}

// An edge goes with its target's number, and has the top bit if a label follows.
#define HAS_LABEL EDGE_IS_NUMBERED

// A graph that is packed. Without numbers, each state is its own.
struct source {
  const struct graph *graph;
  const words *numbers;
  bool has_ways;
};

static uint32_t number_of(const struct source *source, uint32_t state) {
  return source->numbers ? source->numbers->items[state] : state;
}

static void pack_node(const struct source *source, struct packer *packer, uint32_t state, uint32_t holding) {
  const struct graph *graph = source->graph;
  const struct node *node = &graph->nodes.items[state];
  pack_word(packer, (uint32_t)node->rounds << 8 | node->flags);
  pack_word(packer, holding);
  pack_word(packer, number_of(source, state));
  if (source->has_ways) {
    pack_word(packer, number_of(source, node->parent));
    pack_word(packer, node->choice);
  }
  pack_word(packer, node->edge_count);
  graph_each_edge(edge, graph, state) {
    uint32_t word = graph->edges.items[edge], label = edge < graph->labels.count ? graph->labels.items[edge] : 0;
    word = word & EDGE_IS_NUMBERED ? word & ~EDGE_IS_NUMBERED : number_of(source, word >> 1) << 1 | (word & 1);
    pack_word(packer, label ? word | HAS_LABEL : word);
    if (label) pack_word(packer, label);
  }
}

void whole_send_part(const struct claims *claims, bool is_for_checkpoint) {
  const struct expansion *expansion = claims->expansion;
  const struct source source = {&expansion->graph, &claims->numbers, is_for_checkpoint};
  struct packer *packer = post_tidings(claims->post, TIDINGS_NODES);
  assert(!claims->open);
  size_t names = is_for_checkpoint ? claims->names.count - claims->inherited.count : 0;
  pack_words(packer, names ? tuples_get(&claims->names, (uint32_t)claims->inherited.count) : NULL,
             names * claims->names.width);
  pack_word(packer, source.has_ways);
  pack_labels(source.graph, packer);
  pack_choices(expansion->choices_by_site.items, expansion->choices_by_site.count, packer);
  for (uint32_t state = 0; state < source.graph->nodes.count; state++)
    if (source.graph->nodes.items[state].flags & (NODE_EXPANDED | NODE_HELD)) pack_node(&source, packer, state, state);
  pack_word(packer, 0);
}

void whole_bequeath(const struct whole *whole, struct packer *packer) {
  const struct source source = {&whole->graph, .has_ways = true};
  assert(whole->names.count == whole->graph.nodes.count);
  pack_bytes(packer, (struct bytes){whole->names.items, whole->names.count * sizeof(struct name)});
  pack_word(packer, source.has_ways);
  pack_labels(source.graph, packer);
  pack_choices(whole->choices.items, whole->choices.count, packer);
  for (uint32_t node = 0; node < whole->graph.nodes.count; node++) {
    struct holder holder = whole->holders.items[node];
    assert(whole->graph.nodes.items[node].flags & (NODE_EXPANDED | NODE_HELD));
    pack_node(&source, packer, node, holder.explorer == NOBODY ? holder.state : holder.explorer);
  }
  pack_word(packer, 0);
}

void whole_init(struct whole *whole, struct judging *judging) {
  *whole = (struct whole){judging, .inherited_nodes = ROOT + 1};
  graph_init(&whole->graph, model_width(judging->lab->first));
}

void whole_free(struct whole *whole) {
  graph_free(&whole->graph);
  free(whole->holders.items);
  free(whole->names.items);
  free(whole->choices.items);
  free(whole->inherited_choices.items);
  free(whole->firsts.items);
}

static void resize(struct whole *whole, size_t nodes) {
  array_extend(&whole->graph.nodes, nodes);
  array_extend(&whole->holders, nodes);
  array_each(holder, &whole->holders) holder->explorer = NOBODY;
}

// An inherited node that an explorer has taken on will come again.
void whole_await_parts(struct whole *whole, const words *registered) {
  struct graph *graph = &whole->graph;
  uint32_t nodes = graph->nodes.count = whole->inherited_nodes;
  graph->edges.count = whole->inherited_edges;
  if (graph->labels.count > graph->edges.count) graph->labels.count = graph->edges.count;
  whole->choices.count = whole->firsts.count = 0;
  array_each(choices, &whole->inherited_choices) array_push(&whole->choices, *choices);
  array_each(count, registered) {
    array_push(&whole->firsts, nodes);
    nodes += *count;
  }
  resize(whole, nodes);
  whole->awaited = (uint32_t)registered->count;
}

static uint32_t node_of(const struct whole *whole, uint32_t number) {
  if (number < whole->inherited_nodes) return number;
  uint32_t explorers = (uint32_t)whole->firsts.count, turn = number - whole->inherited_nodes;
  return whole->firsts.items[turn % explorers] + turn / explorers;
}

static void unpack_edges(struct whole *whole, uint32_t node, const words *labels, struct unpacker *letter) {
  for (uint32_t left = unpack_word(letter); left; left--) {
    uint32_t word = unpack_word(letter), sent = word & HAS_LABEL ? unpack_word(letter) : 0;
    assert(sent < labels->count);
    if (graph_is_full(&whole->graph))
      graph_stop_as_full(whole->judging->lab->watch);
    else
      graph_connect(&whole->graph, node, node_of(whole, (word & ~HAS_LABEL) >> 1), word & 1, labels->items[sent]);
  }
}

// `from` is NOBODY for a checkpoint's.
static void unpack_nodes(struct whole *whole, uint32_t from, struct unpacker *letter) {
  bool has_ways = unpack_word(letter);
  words labels = unpack_labels(whole, from == NOBODY ? whole->judging->explorers : from, letter);
  unpack_choices(whole, letter);
  for (uint32_t word; (word = unpack_word(letter));) {
    uint32_t holding = unpack_word(letter), id = node_of(whole, unpack_word(letter));
    assert(id < whole->graph.nodes.count && whole->holders.items[id].explorer == NOBODY); // one explorer has each
    whole->holders.items[id] = (struct holder){from, holding};
    graph_open(&whole->graph, id);
    struct node *node = &whole->graph.nodes.items[id];
    node->rounds = word >> 8;
    node->flags = word & UINT8_MAX;
    if (has_ways) {
      node->parent = node_of(whole, unpack_word(letter));
      node->choice = unpack_word(letter);
    }
    unpack_edges(whole, id, &labels, letter);
  }
  free(labels.items);
}

void whole_take_part(struct whole *whole, uint32_t from, struct unpacker *letter) {
  struct bytes names = unpack_bytes(letter);
  if (names.size) {
    array_extend(&whole->names, whole->graph.nodes.count);
    memcpy(whole->names.items + whole->firsts.items[from], names.bytes, names.size);
  }
  unpack_nodes(whole, from, letter);
  whole->awaited--;
}

void whole_inherit(struct whole *whole, struct unpacker *unpacker) {
  struct bytes names = unpack_bytes(unpacker);
  whole->inherited_nodes = (uint32_t)(names.size / sizeof(struct name));
  array_extend(&whole->names, whole->inherited_nodes);
  memcpy(whole->names.items, names.bytes, names.size);
  resize(whole, whole->inherited_nodes);
  unpack_nodes(whole, NOBODY, unpacker);
  whole->inherited_edges = whole->graph.edges.count;
  array_each(choices, &whole->choices) array_push(&whole->inherited_choices, *choices);
}
