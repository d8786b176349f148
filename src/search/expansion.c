#include "search/expansion.h"

#include <inttypes.h>

// A stretch without choices stores a state now and then, so that its cycles are found and schedules that run into it
// merge. Where it does so depends on the state, so that they agree on the places.
enum { SHORTEST_STRETCH = 64, CHECKPOINT_ODDS = 64, LONGEST_STRETCH = 1024 };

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
  dives_add(&search->dives, (struct pending){to, search->depth + 1});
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
  graph_open(&search->graph, from);
  finish_move(search, from, &arrival);
  explain_findings(search, from, &arrival.move);
}

static void apply_shortcut(struct search *search, uint32_t from, const struct shortcut *shortcut) {
  memcpy(search->state, tuples_get(&search->graph.states, from), search->graph.states.width * sizeof(uint32_t));
  search->state[shortcut->key.pair.receiver] = shortcut->receiver_part;
  search->state[shortcut->key.pair.sender] = shortcut->sender_part;
}

static void take(struct search *search, uint32_t from, const struct branch *branch) {
  struct shortcut_key key = branch->key;
  const struct shortcut *known = shortcuts_find(&search->shortcuts, key);
  if (known && !search->options.self_check) {
    apply_shortcut(search, from, known);
    store(search, from, (struct arrival){{branch->choice, known->rounds}, .label = known->label});
    return;
  }
  const struct transition *transition = &branch->transition;
  struct arrival arrival = {.move.choice = branch->choice, .refusable = transition->flags & TRANSITION_REFUSABLE};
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

static void note_branching(struct search *search) {
  model_keep(search->model);
  array_each(index, &search->stubborn.chosen) {
    uint32_t site = model_choice_site(search->model, &search->choices.transitions.items[*index]);
    array_extend(&search->choices_by_site, (size_t)site + 1);
    search->choices_by_site.items[site]++;
  }
}

// A parked rank's no needs no edge, unless nothing else has to happen. Says whether the state is then a cycle by
// itself.
static bool leave_out_parked(struct search *search) {
  words *chosen = &search->stubborn.chosen;
  size_t kept = 0;
  bool moves = false;
  array_each(index, chosen) {
    unsigned flags = search->choices.transitions.items[*index].flags;
    if (flags & TRANSITION_PARKED) continue;
    moves |= !(flags & TRANSITION_REFUSABLE);
    chosen->items[kept++] = *index;
  }
  bool loops = kept < chosen->count && !moves;
  chosen->count = kept;
  return loops;
}

static void choose(struct search *search, struct plan *plan, bool fully) {
  struct choices *choices = &search->choices;
  const words *chosen = &search->stubborn.chosen;
  load(search, plan->state, true);
  model_choices(search->model, choices);
  enum ending ending = model_judge(search->model, choices);
  if (fully || ending != ENDING_NONE || !search->options.reduction)
    stubborn_choose_all(&search->stubborn, choices);
  else
    stubborn_choose(&search->stubborn, search->model, choices);
  node_of(search, plan->state)->flags |= (ending == ENDING_COMPLETE ? NODE_COMPLETE : 0) |
                                         (ending != ENDING_NONE || choices->open ? NODE_END : 0) |
                                         (chosen->count == choices->transitions.count ? NODE_FULL : 0);
  search->has_ended |= ending != ENDING_NONE;
  plan->loops = leave_out_parked(search);
}

void expansion_plan(struct search *search, struct plan *plan, uint32_t state, bool fully) {
  plan->state = state;
  plan->depth = search->depth;
  plan->branches.count = 0;
  choose(search, plan, fully);
  if (search->stubborn.chosen.count > 1) note_branching(search);
  const uint32_t *parts = tuples_get(&search->graph.states, state);
  array_each(index, &search->stubborn.chosen) {
    struct branch branch = {search->choices.transitions.items[*index], *index, {0}};
    if (search->options.reduction)
      branch.key = shortcuts_key(&search->shortcuts, search->model, parts, &branch.transition);
    array_push(&plan->branches, branch);
  }
  explain_findings(search, state, NULL);
}

void expansion_foresee(struct search *search, const struct plan *plan, unsigned lane) {
  array_each(branch, &plan->branches) {
    if (must_stop(search) || shortcuts_have(&search->shortcuts, branch->key)) continue;
    load(search, plan->state, true);
    model_foresee(search->model, &branch->transition, lane);
  }
}

void expansion_follow(struct search *search, const struct plan *plan) {
  search->depth = plan->depth;
  graph_open(&search->graph, plan->state);
  if (plan->loops) graph_connect(&search->graph, plan->state, plan->state, false, 0);
  array_each(branch, &plan->branches) {
    const struct shortcut *known = shortcuts_find(&search->shortcuts, branch->key);
    if (!known) continue;
    apply_shortcut(search, plan->state, known);
    tuples_prefetch(&search->graph.states, search->state);
  }
  for (size_t i = 0; i < plan->branches.count && !must_stop(search); i++)
    take(search, plan->state, &plan->branches.items[i]);
}

void expansion_start(struct search *search) {
  model_start(search->model);
  go_on(search, ROOT, 0);
}

bool expansion_pass_checkpoint(struct search *search, uint32_t state) {
  if (!(node_of(search, state)->flags & NODE_CHECKPOINT)) return false;
  load(search, state, false);
  if (!model_round(search->model)) return false;
  go_on(search, state, 1);
  return true;
}

void expansion_report_livelock(struct search *search, uint32_t state) {
  load(search, state, true);
  model_livelock(search->model);
  explain_findings(search, state, NULL);
}
