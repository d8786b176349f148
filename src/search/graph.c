#include "search/graph.h"

void graph_init(struct graph *graph, size_t width) {
  *graph = (struct graph){0};
  tuples_init(&graph->states, width);
  intern_init(&graph->label_lists);
  uint32_t *impossible = memset(alloc_resize(NULL, width, sizeof(uint32_t)), 0xff, width * sizeof(uint32_t));
  tuples_add(&graph->states, impossible);
  free(impossible);
  array_push(&graph->nodes, {0});
}

void graph_free(struct graph *graph) {
  tuples_free(&graph->states);
  free(graph->nodes.items);
  free(graph->edges.items);
  free(graph->labels.items);
  intern_free(&graph->label_lists);
}

void graph_stop_as_full(struct watch *watch) {
  watch_stop(watch, alloc_format("the graph of states has reached the most that Aislinn can number"));
}

void graph_open(struct graph *graph, uint32_t state) {
  graph->nodes.items[state].first_edge = (uint32_t)graph->edges.count;
  graph->nodes.items[state].edge_count = 0;
  graph->nodes.items[state].flags |= NODE_EXPANDED;
}

void graph_connect(struct graph *graph, uint32_t from, uint32_t to, bool refusable, uint32_t label) {
  const struct node *node = &graph->nodes.items[from];
  assert(node->first_edge + node->edge_count == graph->edges.count &&
         (to < graph->nodes.count || to < graph->states.count));
  if (label) {
    array_extend(&graph->labels, graph->edges.count);
    array_push(&graph->labels, label);
  }
  array_push(&graph->edges, to << 1 | refusable);
  graph->nodes.items[from].edge_count++;
}

bool graph_is_closed(const struct graph *graph) {
  array_each(node, &graph->nodes) {
    if (!(node->flags & NODE_EXPANDED) || (!node->edge_count && !(node->flags & NODE_END))) return false;
  }
  return true;
}

void graph_print(const struct graph *graph, FILE *out) {
  fputs("digraph statespace {\n  s0 [shape=point];\n", out);
  for (uint32_t state = 0; state < graph->nodes.count; state++) {
    if (graph->nodes.items[state].flags & NODE_COMPLETE) fprintf(out, "  s%u [peripheries=2];\n", state);
    graph_each_edge(edge, graph, state) {
      fprintf(out, "  s%u -> s%u%s;\n", state, edge_target(graph, edge),
              edge_is_refusable(graph, edge) ? " [style=dashed]" : "");
    }
  }
  fputs("}\n", out);
}
