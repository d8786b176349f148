#include "search/search.h"

#include "search/planning.h"

void search_init(struct search *search, struct search_options options, struct model *model, struct findings *findings,
                 struct watch *watch, struct strategy *strategy) {
  *search = (struct search){0};
  expansion_init(&search->expansion, options, model, findings, watch, strategy);
}

void search_free(struct search *search) {
  search->expansion.strategy->free(search->expansion.strategy);
  expansion_free(&search->expansion);
  components_free(&search->components);
}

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
static bool expand_fully(struct expansion *expansion, struct word_list states) {
  bool expanded = false;
  struct plan plan = {0};
  for (size_t i = 0; i < states.count && !expansion_must_stop(expansion); i++) {
    if (expansion->graph.nodes.items[states.items[i]].flags & NODE_FULL) continue;
    planning_choose_all(expansion, &plan, states.items[i]);
    expansion_follow(expansion, &plan);
    expanded = true;
  }
  free(plan.branches.items);
  return expanded;
}

static void judge_bottom(struct expansion *expansion, struct word_list states) {
  uint32_t first = states.items[0];
  for (size_t i = 0; i < states.count; i++) {
    if (expansion->graph.nodes.items[states.items[i]].flags & NODE_END) return;
    if (states.items[i] < first) first = states.items[i];
  }
  expansion_report_livelock(expansion, first);
}

// Says whether the graph has grown.
static bool examine_cycles(struct search *search) {
  struct expansion *expansion = &search->expansion;
  components_find(&search->components, &expansion->graph, false);
  if (!search->components.has_cycle) return false;
  struct components bound = {0};
  components_find(&bound, &expansion->graph, true);
  bool grown = false;
  for (uint32_t i = 0; i < bound.ends.count && !expansion_must_stop(expansion); i++) {
    if (!is_bottom(&expansion->graph, &bound, i)) continue;
    if (expand_fully(expansion, components_states(&bound, i)))
      grown = true;
    else
      judge_bottom(expansion, components_states(&bound, i));
  }
  components_free(&bound);
  return grown;
}

// A long run without choices stores states too, but has nothing to merge.
static void consider_twins(struct expansion *expansion) {
  enum { STATES_PER_BRANCHING = 8 };
  uint64_t enough = expansion->options.twins_from;
  if (enough && graph_states(&expansion->graph) >= enough && expansion->branchings >= enough / STATES_PER_BRANCHING &&
      !model_twinning(expansion->model).has_begun)
    model_begin_twins(expansion->model);
}

// Says whether it has run out of states.
static bool expand_pending(struct expansion *expansion) {
  while (!expansion_must_stop(expansion) && !watch_glance(expansion->watch)) {
    if (!expansion->strategy->advance(expansion->strategy, expansion)) return true;
    expansion->watch->advances += !expansion->watch->has_stopped;
    consider_twins(expansion);
  }
  return false;
}

// Says whether it has come to the end.
static bool explore(struct search *search) {
  expansion_start(&search->expansion);
  while (expand_pending(&search->expansion))
    if (!examine_cycles(search)) return !expansion_must_stop(&search->expansion);
  return false;
}

// No state was lost, and no schedule breaks off in a state that wasn't judged to be an end.
static bool is_closed(const struct graph *graph) {
  array_each(node, &graph->nodes) {
    if (!(node->flags & NODE_EXPANDED) || (!node->edge_count && !(node->flags & NODE_END))) return false;
  }
  return true;
}

void search_run(struct search *search) {
  struct expansion *expansion = &search->expansion;
  while (!explore(search)) {
    if (cursor_interrupted(expansion->cursor)) return;
    assert(model_has_learnt(expansion->model));
    model_adopt(expansion->model);
    search->restarts++;
  }
  assert(is_closed(&expansion->graph));
  search->finished = true;
}
