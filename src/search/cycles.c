#include "search/cycles.h"

static bool is_bottom(const struct graph *graph, const struct components *components, uint32_t component) {
  struct word_list states = components_states(components, component);
  for (size_t i = 0; i < states.count; i++) {
    graph_each_edge(edge, graph, states.items[i]) {
      if (!edge_is_refusable(graph, edge) && components->of.items[edge_target(graph, edge)] != component) return false;
    }
  }
  return true;
}

// The cycle proviso: a component that nothing has to leave may hide transitions that were put off all round it. Says
// whether there were any.
static bool expand_fully(const struct graph *graph, struct word_list states, struct cycle_actions actions) {
  bool expanded = false;
  for (size_t i = 0; i < states.count && !actions.must_stop(actions.context); i++) {
    if (graph->nodes.items[states.items[i]].flags & NODE_FULL) continue;
    actions.expand_fully(actions.context, states.items[i]);
    expanded = true;
  }
  return expanded;
}

static void judge_bottom(const struct graph *graph, struct word_list states, struct cycle_actions actions) {
  uint32_t first = states.items[0];
  for (size_t i = 0; i < states.count; i++) {
    if (graph->nodes.items[states.items[i]].flags & NODE_END) return;
    if (states.items[i] < first) first = states.items[i];
  }
  actions.report_livelock(actions.context, first);
}

bool cycles_examine(struct components *components, const struct graph *graph, struct cycle_actions actions) {
  components_find(components, graph, false);
  if (!components->has_cycle) return false;
  struct components bound = {0};
  components_find(&bound, graph, true);
  bool grows = false;
  for (uint32_t i = 0; i < bound.ends.count && !actions.must_stop(actions.context); i++) {
    if (!is_bottom(graph, &bound, i)) continue;
    if (expand_fully(graph, components_states(&bound, i), actions))
      grows = true;
    else
      judge_bottom(graph, components_states(&bound, i), actions);
  }
  components_free(&bound);
  return grows;
}
