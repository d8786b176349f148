#include "explorers/states/open_work.h"

struct way {
  uint32_t before;
  struct decision decision;
};

enum { DECISION_WORDS = sizeof(struct decision) / sizeof(uint32_t), WAY_WORDS = 1 + DECISION_WORDS };

struct writer {
  struct expansion *expansion;
  struct tuples known; // decisions
  json_t *decisions, *ways;
};

static bool *find_states_on_ways(const struct graph *graph) {
  bool *is_on_way = alloc_zeroed(graph->nodes.count, sizeof *is_on_way);
  for (size_t state = graph->nodes.count - 1; state != ROOT; state--) {
    const struct node *node = &graph->nodes.items[state];
    assert(node->parent < state);
    is_on_way[state] |= (node->flags & (NODE_HELD | NODE_EXPANDED)) == NODE_HELD;
    is_on_way[node->parent] |= is_on_way[state];
  }
  return is_on_way;
}

// Returns the node's way. Where a stretch without choices is cut is this build's affair, and so adds nothing.
static uint32_t write_way(struct writer *writer, uint32_t before, const struct node *node) {
  struct expansion *expansion = writer->expansion;
  if (before == NO_WAY || node->choice == NO_CHOICE) return before;
  cursor_load(expansion->cursor, graph_state(&expansion->graph, node->parent), true);
  cursor_choices(expansion->cursor, &expansion->choices);
  if (node->choice >= expansion->choices.transitions.count) return NO_WAY;
  struct decision decision =
      decisions_describe_by_state(expansion->cursor, &expansion->choices.transitions.items[node->choice]);
  uint32_t index = tuples_add(&writer->known, (const uint32_t *)&decision);
  if (index == json_array_size(writer->decisions))
    json_array_append_new(writer->decisions, decisions_write(expansion->model, decision));
  json_array_append_new(writer->ways, json_integer(before));
  json_array_append_new(writer->ways, json_integer(index));
  return (uint32_t)json_array_size(writer->ways) / 2;
}

char *open_work_write(struct expansion *expansion) {
  const struct graph *graph = &expansion->graph;
  struct writer writer = {expansion, .decisions = json_array(), .ways = json_array()};
  tuples_init(&writer.known, DECISION_WORDS);
  bool *is_on_way = find_states_on_ways(graph);
  uint32_t *ways = alloc_zeroed(graph->nodes.count, sizeof *ways);
  for (uint32_t state = ROOT + 1; state < graph->nodes.count; state++) {
    const struct node *node = &graph->nodes.items[state];
    if (is_on_way[state]) ways[state] = write_way(&writer, ways[node->parent], node);
  }
  json_t *line = json_pack("{sIsoso}", "nodes", (json_int_t)model_options(expansion->model)->rules.nodes, "decisions",
                           writer.decisions, "ways", writer.ways);
  char *text = alloc_checked(json_dumps(line, JSON_COMPACT));
  json_decref(line);
  free(ways);
  free(is_on_way);
  tuples_free(&writer.known);
  return text;
}

static uint32_t add_way(struct open_work *work, struct way way) {
  uint32_t id = tuples_add(&work->ways, (const uint32_t *)&way);
  array_extend(&work->goes_on, work->ways.count);
  if (way.before != NO_WAY) work->goes_on.items[way.before] = true;
  return id;
}

static void read_line(struct open_work *work, struct model *model, const json_t *line) {
  const json_t *decisions = json_object_get(line, "decisions"), *pairs = json_object_get(line, "ways");
  words ways = {0}; // by the line's numbers
  array_push(&ways, 0);
  for (size_t i = 0; i + 1 < json_array_size(pairs); i += 2) {
    size_t before = (size_t)json_integer_value(json_array_get(pairs, i));
    json_t *decision = json_array_get(decisions, (size_t)json_integer_value(json_array_get(pairs, i + 1)));
    struct way way = {.before = before < ways.count ? ways.items[before] : NO_WAY};
    bool fits = way.before != NO_WAY && decision && decisions_read(model, decision, &way.decision);
    array_push(&ways, fits ? add_way(work, way) : NO_WAY);
  }
  free(ways.items);
}

void open_work_read(struct open_work *work, struct model *model, struct bytes lines) {
  *work = (struct open_work){0};
  tuples_init(&work->ways, WAY_WORDS);
  add_way(work, (struct way){.before = NO_WAY});
  for (const char *at = lines.bytes, *end = at + lines.size, *stop; (stop = memchr(at, '\n', (size_t)(end - at)));
       at = stop + 1) {
    json_t *line = json_loadb(at, (size_t)(stop - at), 0, NULL);
    if ((uint64_t)json_integer_value(json_object_get(line, "nodes")) == model_options(model)->rules.nodes)
      read_line(work, model, line);
    json_decref(line);
  }
}

void open_work_free(struct open_work *work) {
  tuples_free(&work->ways);
  free(work->goes_on.items);
}

uint32_t open_work_next(const struct open_work *work, uint32_t way, struct cursor *cursor,
                        const struct transition *transition) {
  struct way next = {way, decisions_describe_by_state(cursor, transition)};
  return tuples_find(&work->ways, (const uint32_t *)&next);
}
