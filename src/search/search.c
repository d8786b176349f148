#include "search/search.h"

#include <inttypes.h>

// A stretch without choices stores a state now and then, so that its cycles are found and schedules that run into it
// merge. Where it does so depends on the state, so that they agree on the places.
enum { SHORTEST_STRETCH = 64, CHECKPOINT_ODDS = 64, LONGEST_STRETCH = 1024 };

static void open_tables(struct search *search) {
  graph_init(&search->graph, model_width(search->model));
  shortcuts_init(&search->shortcuts);
  search->agenda = (struct agenda){.breadth_first = search->options.breadth_first};
  search->choices_by_site.count = search->depth = search->deepest = 0;
}

static void free_tables(struct search *search) {
  graph_free(&search->graph);
  shortcuts_free(&search->shortcuts);
  agenda_free(&search->agenda);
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
  free(search->keys.items);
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

// An edge that leads to search->state.
struct arrival {
  struct move move;
  uint32_t label;
  bool refusable, checkpoint;
};

static void store(struct search *search, uint32_t from, struct arrival arrival) {
  struct graph *graph = &search->graph;
  uint64_t limit = search->options.max_states;
  if (limit && search_states(search) == limit && tuples_find(&graph->states, search->state) == NO_TUPLE) {
    watch_stop(search->watch, alloc_format("the limit of %" PRIu64 " states was reached (--max-states)", limit));
    return;
  }
  uint32_t to = tuples_add(&graph->states, search->state);
  graph_connect(graph, from, to, arrival.refusable, arrival.label);
  if (to < graph->nodes.count) return;
  array_push(&graph->nodes, {from, arrival.move.choice, (uint16_t)arrival.move.rounds,
                             arrival.checkpoint ? NODE_CHECKPOINT : 0, 0, 0});
  agenda_add(&search->agenda, (struct pending){to, search->depth + 1});
}

// Runs the rounds of the move that the model has begun, and makes an edge of it.
static void finish_move(struct search *search, uint32_t from, struct arrival *arrival) {
  uint32_t *rounds = &arrival->move.rounds;
  while (search->options.reduction && !arrival->checkpoint && !watch_glance(search->watch) &&
         model_round(search->model))
    arrival->checkpoint = ++*rounds >= SHORTEST_STRETCH &&
                          (*rounds == LONGEST_STRETCH || model_fingerprint(search->model) % CHECKPOINT_ODDS == 0);
  if (must_stop(search)) return;
  model_save(search->model, search->state);
  arrival->label = graph_add_label(&search->graph, model_label(search->model));
  store(search, from, *arrival);
}

static void go_on(struct search *search, uint32_t from, uint32_t rounds) {
  struct arrival arrival = {.move = {NO_CHOICE, rounds}};
  finish_move(search, from, &arrival);
  explain_findings(search, from, &arrival.move);
}

static void apply_shortcut(struct search *search, uint32_t from, const struct shortcut *shortcut) {
  memcpy(search->state, tuples_get(&search->graph.states, from), search->graph.states.width * sizeof(uint32_t));
  search->state[shortcut->key.pair.receiver] = shortcut->receiver_part;
  search->state[shortcut->key.pair.sender] = shortcut->sender_part;
}

static void take(struct search *search, uint32_t from, uint32_t choice, struct shortcut_key key) {
  const struct shortcut *known = shortcuts_find(&search->shortcuts, key);
  if (known && !search->options.self_check) {
    apply_shortcut(search, from, known);
    store(search, from, (struct arrival){{choice, known->rounds}, .label = known->label});
    return;
  }
  const struct transition *transition = &search->choices.transitions.items[choice];
  struct arrival arrival = {.move.choice = choice, .refusable = transition->flags & TRANSITION_REFUSABLE};
  load(search, from, true);
  if (key.request) model_confine(search->model, key.pair);
  model_take(search->model, transition);
  finish_move(search, from, &arrival);
  bool repeatable = model_was_confined(search->model) && arrival.move.rounds < SHORTEST_STRETCH;
  struct shortcut found = {key, search->state[key.pair.receiver], search->state[key.pair.sender], arrival.label,
                           arrival.move.rounds};
  if (known && !must_stop(search) && (!repeatable || memcmp(known, &found, sizeof found) != 0))
    watch_stop(search->watch, alloc_format("the self-check has found a fault in Aislinn: a match went two ways"));
  if (!known && repeatable && !must_stop(search)) shortcuts_add(&search->shortcuts, found);
  explain_findings(search, from, &arrival.move);
}

static void take_chosen(struct search *search, uint32_t state) {
  const words *chosen = &search->stubborn.chosen;
  search->keys.count = 0;
  array_extend(&search->keys, chosen->count);
  for (size_t i = 0; search->options.reduction && i < chosen->count; i++)
    search->keys.items[i] = shortcuts_key(&search->shortcuts, search->model, tuples_get(&search->graph.states, state),
                                          &search->choices.transitions.items[chosen->items[i]]);
  array_each(key, &search->keys) {
    const struct shortcut *known = shortcuts_find(&search->shortcuts, *key);
    if (!known) continue;
    apply_shortcut(search, state, known);
    tuples_prefetch(&search->graph.states, search->state);
  }
  explain_findings(search, state, NULL);
  for (size_t i = 0; i < chosen->count && !must_stop(search); i++)
    take(search, state, chosen->items[i], search->keys.items[i]);
}

static void note_branching(struct search *search) {
  model_keep(search->model);
  array_each(index, &search->stubborn.chosen) {
    uint32_t site = model_choice_site(search->model, &search->choices.transitions.items[*index]);
    array_extend(&search->choices_by_site, (size_t)site + 1);
    search->choices_by_site.items[site]++;
  }
}

// A parked rank's no needs no edge, unless nothing else has to happen. Then the state is a cycle by itself.
static void leave_out_parked(struct search *search, uint32_t state) {
  words *chosen = &search->stubborn.chosen;
  size_t kept = 0;
  bool moves = false;
  array_each(index, chosen) {
    unsigned flags = search->choices.transitions.items[*index].flags;
    if (flags & TRANSITION_PARKED) continue;
    moves |= !(flags & TRANSITION_REFUSABLE);
    chosen->items[kept++] = *index;
  }
  if (kept < chosen->count && !moves) graph_connect(&search->graph, state, state, false, 0);
  chosen->count = kept;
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
  leave_out_parked(search, state);
  if (chosen->count > 1) note_branching(search);
  take_chosen(search, state);
}

static void expand(struct search *search, uint32_t state) {
  graph_open(&search->graph, state);
  if (node_of(search, state)->flags & NODE_CHECKPOINT) {
    load(search, state, false);
    if (model_round(search->model)) {
      go_on(search, state, 1);
      return;
    }
  }
  branch(search, state, false);
}

static void expand_pending(struct search *search) {
  for (struct pending next;
       !must_stop(search) && !watch_glance(search->watch) && agenda_take(&search->agenda, &next);) {
    search->depth = next.depth;
    if (next.depth > search->deepest) search->deepest = next.depth;
    expand(search, next.state);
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
  graph_open(&search->graph, ROOT);
  model_start(search->model);
  go_on(search, ROOT, 0);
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
