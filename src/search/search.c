#include "search/search.h"

#include <inttypes.h>

// A stretch without choices stores a state now and then, so that its cycles are found and schedules that run into it
// merge. Where it does so depends on the state, so that they agree on the places.
enum { SHORTEST_STRETCH = 64, CHECKPOINT_ODDS = 64, LONGEST_STRETCH = 1024 };

void search_init(struct search *search, struct search_options options, struct model *model, struct findings *findings,
                 struct watch *watch) {
  *search =
      (struct search){options, model, findings, watch, .state = alloc_zeroed(model_width(model), sizeof(uint32_t))};
  graph_init(&search->graph, model_width(model));
}

void search_free(struct search *search) {
  graph_free(&search->graph);
  components_free(&search->components);
  free(search->choices_by_site.items);
  free(search->pending.items);
  free(search->choices.transitions.items);
  stubborn_free(&search->stubborn);
  free(search->state);
  free(search->moves.items);
}

static bool must_stop(const struct search *search) {
  return model_interrupted(search->model) || model_has_learnt(search->model);
}

static struct node *node_of(struct search *search, uint32_t state) {
  return &search->graph.nodes.items[state];
}

static void load(struct search *search, uint32_t state, bool settled) {
  model_load(search->model, tuples_get(&search->graph.states, state), settled);
  model_label(search->model)->count = 0;
}

// For those that were raised in the state, or on this move from it.
static void explain_findings(struct search *search, uint32_t state, const struct move *move) {
  struct findings *findings = search->findings;
  if (search->explained == findings->all.count) return;
  schedule_to(&search->graph, state, &search->moves);
  if (move) array_push(&search->moves, *move);
  for (; search->explained < findings->all.count; search->explained++)
    if (!findings->all.items[search->explained]->ignored)
      schedule_explain(search->model, findings, &search->moves, (uint32_t)search->explained);
}

// Runs rounds, and says whether it has stopped for a checkpoint.
static bool settle(struct search *search, struct move *move) {
  while (search->options.reduction && !watch_glance(search->watch) && model_round(search->model)) {
    if (++move->rounds < SHORTEST_STRETCH) continue;
    if (move->rounds == LONGEST_STRETCH || model_fingerprint(search->model) % CHECKPOINT_ODDS == 0) return true;
  }
  return false;
}

static void store(struct search *search, uint32_t from, struct move move, bool refusable, bool checkpoint) {
  struct graph *graph = &search->graph;
  model_save(search->model, search->state);
  uint32_t to = tuples_add(&graph->states, search->state);
  graph_connect(graph, from, to, refusable, model_label(search->model));
  if (to < graph->nodes.count) return;
  array_push(&graph->nodes, {from, move.choice, (uint16_t)move.rounds, checkpoint ? NODE_CHECKPOINT : 0, 0, 0});
  array_push(&search->pending, {to, search->depth + 1});
}

// Makes an edge of the move that the model has begun.
static void finish_move(struct search *search, uint32_t from, struct move move, bool refusable) {
  bool checkpoint = settle(search, &move);
  if (!must_stop(search)) store(search, from, move, refusable, checkpoint);
  explain_findings(search, from, &move);
}

static void note_branching(struct search *search) {
  model_keep(search->model);
  array_each(index, &search->stubborn.chosen) {
    uint32_t site = model_choice_site(search->model, &search->choices.transitions.items[*index]);
    array_extend(&search->choices_by_site, (size_t)site + 1);
    search->choices_by_site.items[site]++;
  }
}

static void branch(struct search *search, uint32_t state, bool fully) {
  struct choices *choices = &search->choices;
  const words *chosen = &search->stubborn.chosen;
  load(search, state, true);
  model_choices(search->model, choices);
  enum ending ending = model_judge(search->model, choices);
  if (fully || ending != ENDING_NONE || !search->options.reduction)
    stubborn_choose_all(&search->stubborn, choices);
  else
    stubborn_choose(&search->stubborn, search->model, choices);
  node_of(search, state)->flags |= (ending == ENDING_COMPLETE ? NODE_COMPLETE : 0) |
                                   (ending != ENDING_NONE || choices->open ? NODE_END : 0) |
                                   (chosen->count == choices->transitions.count ? NODE_FULL : 0);
  if (chosen->count > 1) note_branching(search);
  explain_findings(search, state, NULL);
  for (size_t i = 0; i < chosen->count && !must_stop(search); i++) {
    const struct transition *transition = &choices->transitions.items[chosen->items[i]];
    load(search, state, true);
    model_take(search->model, transition);
    finish_move(search, state, (struct move){chosen->items[i], 0}, transition->flags & TRANSITION_REFUSABLE);
  }
}

static void expand(struct search *search, uint32_t state) {
  graph_open(&search->graph, state);
  if (node_of(search, state)->flags & NODE_CHECKPOINT) {
    load(search, state, false);
    if (model_round(search->model)) {
      finish_move(search, state, (struct move){NO_CHOICE, 1}, false);
      return;
    }
  }
  branch(search, state, false);
}

static void reverse_pending(struct search *search, size_t from) {
  for (size_t low = from, high = search->pending.count; low + 1 < high; low++, high--) {
    struct pending swapped = search->pending.items[low];
    search->pending.items[low] = search->pending.items[high - 1];
    search->pending.items[high - 1] = swapped;
  }
}

static bool has_room(struct search *search) {
  uint64_t limit = search->options.max_states;
  if (limit && search_states(search) > limit)
    watch_stop(search->watch, alloc_format("the limit of %" PRIu64 " states was reached (--max-states)", limit));
  return !watch_glance(search->watch);
}

static void expand_pending(struct search *search) {
  bool breadth_first = search->options.breadth_first;
  while (search->first_pending < search->pending.count && !must_stop(search) && has_room(search)) {
    struct pending next = search->pending.items[breadth_first ? search->first_pending++ : --search->pending.count];
    search->depth = next.depth;
    if (next.depth > search->deepest) search->deepest = next.depth;
    size_t known = search->pending.count;
    expand(search, next.state);
    if (!breadth_first) reverse_pending(search, known);
  }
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
  for (size_t i = 0; i < states.count && !must_stop(search); i++) {
    if (node_of(search, states.items[i])->flags & NODE_FULL) continue;
    graph_open(&search->graph, states.items[i]);
    branch(search, states.items[i], true);
    expanded = true;
  }
  return expanded;
}

static void judge_bottom(struct search *search, struct word_list states) {
  uint32_t first = states.items[0];
  for (size_t i = 0; i < states.count; i++) {
    if (node_of(search, states.items[i])->flags & NODE_END) return;
    if (states.items[i] < first) first = states.items[i];
  }
  load(search, first, true);
  model_livelock(search->model);
  explain_findings(search, first, NULL);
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
  search->pending.count = search->first_pending = search->choices_by_site.count = 0;
  search->depth = search->deepest = 0;
  graph_open(&search->graph, ROOT);
  model_start(search->model);
  finish_move(search, ROOT, (struct move){NO_CHOICE, 0}, false);
  do expand_pending(search);
  while (!must_stop(search) && examine_cycles(search));
}

void search_run(struct search *search) {
  for (explore(search); model_has_learnt(search->model) && !model_interrupted(search->model); explore(search)) {
    model_adopt(search->model);
    search->restarts++;
    graph_free(&search->graph);
    graph_init(&search->graph, model_width(search->model));
  }
  search->finished = !model_interrupted(search->model);
}
