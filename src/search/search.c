#include "search/search.h"

#include "search/expansion.h"

enum { SPREAD_STATES = 8192 };

static void open_tables(struct search *search) {
  graph_init(&search->graph, model_width(search->model));
  shortcuts_init(&search->shortcuts);
  search->dives = (struct dives){.agendas[0].breadth_first = search->options.breadth_first};
  search->has_ended = false;
  search->choices_by_site.count = search->depth = search->deepest = 0;
}

static void free_tables(struct search *search) {
  graph_free(&search->graph);
  shortcuts_free(&search->shortcuts);
  dives_free(&search->dives);
}

void search_init(struct search *search, struct search_options options, struct model *model, struct findings *findings,
                 struct watch *watch) {
  *search =
      (struct search){options, model, findings, watch, .state = alloc_zeroed(model_width(model), sizeof(uint32_t))};
  open_tables(search);
}

void search_free(struct search *search) {
  free_tables(search);
  components_free(&search->components);
  free(search->choices_by_site.items);
  free(search->choices.transitions.items);
  stubborn_free(&search->stubborn);
  free(search->state);
  free(search->moves.items);
}

// Says whether there is one.
static bool plan_next(struct search *search, struct plan *plan) {
  struct pending next;
  if (!dives_take(&search->dives, &next)) return false;
  search->depth = next.depth;
  if (next.depth > search->deepest) search->deepest = next.depth;
  if (expansion_pass_checkpoint(search, next.state)) return false;
  expansion_plan(search, plan, next.state, false);
  return true;
}

// The dives take turns while the time goes into new steps. A search that is small, or hasn't yet seen a schedule end,
// stays one dive.
static void end_turn(struct search *search, const struct plan *plan) {
  struct dives *dives = &search->dives;
  bool yields = !plan || model_needs_new_steps(search->model);
  if (plan && yields && search->has_ended && search_states(search) >= SPREAD_STATES && !search->options.breadth_first)
    dives->spread = true;
  if (plan && yields && dives->spread && model_can_foresee(search->model))
    expansion_foresee(search, plan, dives->current);
  dives_turn(dives, yields);
}

static void expand_pending(struct search *search) {
  struct plan plans[DIVES] = {0};
  uint64_t planned = 0; // a bit for each dive
  while ((planned || search->dives.pending) && !must_stop(search) && !watch_glance(search->watch)) {
    struct plan *plan = &plans[search->dives.current];
    uint64_t bit = (uint64_t)1 << search->dives.current;
    if (planned & bit) expansion_follow(search, plan);
    planned &= ~bit;
    if (!must_stop(search) && plan_next(search, plan)) planned |= bit;
    end_turn(search, planned & bit ? plan : NULL);
  }
  for (unsigned i = 0; i < DIVES; i++) free(plans[i].branches.items);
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
static bool expand_fully(struct search *search, struct word_list states) {
  bool expanded = false;
  struct plan plan = {0};
  for (size_t i = 0; i < states.count && !must_stop(search); i++) {
    if (node_of(search, states.items[i])->flags & NODE_FULL) continue;
    expansion_plan(search, &plan, states.items[i], true);
    expansion_follow(search, &plan);
    expanded = true;
  }
  free(plan.branches.items);
  return expanded;
}

static void judge_bottom(struct search *search, struct word_list states) {
  uint32_t first = states.items[0];
  for (size_t i = 0; i < states.count; i++) {
    if (node_of(search, states.items[i])->flags & NODE_END) return;
    if (states.items[i] < first) first = states.items[i];
  }
  expansion_report_livelock(search, first);
}

// Says whether the graph has grown.
static bool examine_cycles(struct search *search) {
  components_find(&search->components, &search->graph, false);
  if (!search->components.has_cycle) return false;
  struct components bound = {0};
  components_find(&bound, &search->graph, true);
  bool grown = false;
  for (uint32_t i = 0; i < bound.ends.count && !must_stop(search); i++) {
    if (!is_bottom(&search->graph, &bound, i)) continue;
    if (expand_fully(search, components_states(&bound, i)))
      grown = true;
    else
      judge_bottom(search, components_states(&bound, i));
  }
  components_free(&bound);
  return grown;
}

static void explore(struct search *search) {
  expansion_start(search);
  do expand_pending(search);
  while (!must_stop(search) && examine_cycles(search));
}

void search_run(struct search *search) {
  for (explore(search); model_has_learnt(search->model) && !model_interrupted(search->model); explore(search)) {
    model_adopt(search->model);
    search->restarts++;
    free_tables(search);
    open_tables(search);
  }
  search->finished = !model_interrupted(search->model);
}
