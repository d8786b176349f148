#include "search/expansion.h"

#include <inttypes.h>

#include "search/explaining.h"

// A stretch without choices stores a state now and then, so that its cycles are found and schedules that run into it
// merge. Where it does so depends on the state, so that they agree on the places.
enum { SHORTEST_STRETCH = 64, CHECKPOINT_ODDS = 64, LONGEST_STRETCH = 1024 };

// A large state is stored less often, so that the time for that stays in proportion to the rounds.
enum { LARGE_STATE = 256 };

void expansion_init(struct expansion *expansion, struct search_options options, struct model *model,
                    struct findings *findings, struct watch *watch, struct strategy *strategy) {
  *expansion = (struct expansion){options, model, findings, watch, .strategy = strategy};
  graph_init(&expansion->graph, model_width(model));
  shortcuts_init(&expansion->shortcuts);
  expansion->cursor = cursor_new(model, CURSOR_SEARCHES, findings, watch);
  if (options.self_check) audit_init(&expansion->audit, model, findings, watch);
  expansion->state = alloc_zeroed(model_width(model), sizeof(uint32_t));
}

void expansion_free(struct expansion *expansion) {
  graph_free(&expansion->graph);
  shortcuts_free(&expansion->shortcuts);
  free(expansion->choices_by_site.items);
  cursor_free(expansion->cursor);
  if (expansion->options.self_check) audit_free(&expansion->audit);
  free(expansion->choices.transitions.items);
  stubborn_free(&expansion->stubborn);
  free(expansion->state);
}

void expansion_explain(struct expansion *expansion, uint32_t state, const struct move *move) {
  if (expansion->division.tell) expansion->division.tell(expansion->division.context, state, move);
  if (expansion->division.tell || expansion->explained == expansion->findings->all.count) return;
  schedule moves = {0};
  schedule_to(&expansion->graph, state, &moves);
  if (move) array_push(&moves, *move);
  explaining_findings(expansion->model, expansion->findings, expansion->watch, &moves, expansion->explained);
  expansion->explained = expansion->findings->all.count;
  free(moves.items);
}

void expansion_stop_at_limit(const struct expansion *expansion) {
  watch_stop_soon(expansion->watch, alloc_format("the limit of %" PRIu64 " states was reached (--max-states)",
                                                 expansion->options.max_states));
}

static bool has_room(struct expansion *expansion) {
  const struct graph *graph = &expansion->graph;
  uint64_t limit = expansion->options.max_states;
  if (graph_is_full(graph))
    graph_stop_as_full(expansion->watch);
  else if (limit && graph_states(graph) == limit && tuples_find(&graph->states, expansion->state) == NO_TUPLE)
    expansion_stop_at_limit(expansion);
  return !expansion->watch->reason;
}

static void add_node(struct graph *graph, uint32_t state, uint32_t from, const struct arrival *arrival) {
  assert(state == graph->nodes.count && arrival->move.rounds <= LONGEST_MOVE);
  array_push(&graph->nodes, {from, arrival->move.choice, arrival->move.rounds, arrival->flags, 0, 0});
}

uint32_t expansion_add_state(struct expansion *expansion, uint32_t from, const struct arrival *arrival) {
  uint32_t state = tuples_add(&expansion->graph.states, expansion->state);
  add_node(&expansion->graph, state, from, arrival);
  return state;
}

static void store_or_claim(struct expansion *expansion, uint32_t from, const struct arrival *arrival) {
  uint32_t to = tuples_find(&expansion->graph.states, expansion->state);
  graph_connect(&expansion->graph, from, to == NO_TUPLE ? from : to, arrival->refusable, arrival->label);
  if (to == NO_TUPLE) expansion->division.claim(expansion->division.context, from, arrival);
}

static void store(struct expansion *expansion, uint32_t from, struct arrival arrival) {
  struct graph *graph = &expansion->graph;
  if (!has_room(expansion)) return;
  if (expansion->division.claim) {
    store_or_claim(expansion, from, &arrival);
    return;
  }
  uint32_t to = tuples_add(&graph->states, expansion->state);
  graph_connect(graph, from, to, arrival.refusable, arrival.label);
  if (to < graph->nodes.count) return;
  add_node(graph, to, from, &arrival);
  expansion->strategy->add(expansion->strategy, (struct pending){to, expansion->depth + 1});
}

// Says whether a checkpoint is due after so many rounds. `extra` is 0 at the first.
static bool ends_stretch(const struct expansion *expansion, uint32_t rounds, size_t *extra) {
  const struct cursor *cursor = expansion->cursor;
  if (rounds == SHORTEST_STRETCH && cursor_weight(cursor) >= LARGE_STATE) *extra = cursor_weight(cursor);
  if (rounds < SHORTEST_STRETCH + *extra) return rounds == LONGEST_MOVE;
  return rounds == LONGEST_STRETCH + *extra || rounds == LONGEST_MOVE ||
         cursor_fingerprint(cursor, expansion->division.claim) % CHECKPOINT_ODDS == 0;
}

// Runs the rounds of the move that the cursor has begun, and makes an edge of it.
static void finish_move(struct expansion *expansion, uint32_t from, struct arrival *arrival) {
  struct cursor *cursor = expansion->cursor;
  size_t extra = 0;
  while (expansion->options.reduction && !(arrival->flags & NODE_CHECKPOINT) && !watch_glance(expansion->watch) &&
         cursor_round(cursor))
    if (ends_stretch(expansion, ++arrival->move.rounds, &extra)) arrival->flags |= NODE_CHECKPOINT;
  if (expansion_must_stop(expansion)) return;
  cursor_save(cursor, expansion->state);
  arrival->label = graph_add_label(&expansion->graph, cursor_label(cursor));
  store(expansion, from, *arrival);
}

static void go_on(struct expansion *expansion, uint32_t from, uint32_t rounds) {
  struct arrival arrival = {.move = {NO_CHOICE, rounds}};
  graph_open(&expansion->graph, from);
  finish_move(expansion, from, &arrival);
  expansion_explain(expansion, from, &arrival.move);
}

void expansion_start(struct expansion *expansion) {
  graph_free(&expansion->graph);
  shortcuts_free(&expansion->shortcuts);
  graph_init(&expansion->graph, model_width(expansion->model));
  shortcuts_init(&expansion->shortcuts);
  expansion->strategy->clear(expansion->strategy);
  expansion->has_ended = expansion->has_unsettled = false;
  expansion->choices_by_site.count = expansion->branchings = expansion->depth = expansion->deepest = 0;
  cursor_start(expansion->cursor);
  go_on(expansion, ROOT, 0);
}

static void apply_shortcut(struct expansion *expansion, uint32_t from, const struct shortcut *shortcut) {
  memcpy(expansion->state, graph_state(&expansion->graph, from), expansion->graph.states.width * sizeof(uint32_t));
  expansion->state[shortcut->key.pair.receiver] = shortcut->receiver_part;
  expansion->state[shortcut->key.pair.sender] = shortcut->sender_part;
}

// After a move that was confined to its pair: all other words must be as they were.
static bool left_others_alone(const struct expansion *expansion, uint32_t from, struct pair pair) {
  for (size_t i = 0; i < expansion->graph.states.width; i++)
    if (expansion->state[i] != graph_state(&expansion->graph, from)[i] && i != pair.receiver && i != pair.sender)
      return false;
  return true;
}

static void note_shortcut(struct expansion *expansion, uint32_t from, struct shortcut_key key,
                          const struct arrival *arrival) {
  bool repeatable = cursor_was_confined(expansion->cursor) && arrival->move.rounds < SHORTEST_STRETCH;
  if (!repeatable || expansion_must_stop(expansion)) return;
  assert(left_others_alone(expansion, from, key.pair));
  struct shortcut found = {key, expansion->state[key.pair.receiver], expansion->state[key.pair.sender], arrival->label,
                           arrival->move.rounds};
  if (!shortcuts_have(&expansion->shortcuts, key)) shortcuts_add(&expansion->shortcuts, found);
}

static void check_shortcut(struct expansion *expansion, uint32_t from, const struct shortcut *known,
                           const struct arrival *arrival) {
  if (expansion_must_stop(expansion)) return;
  assert(left_others_alone(expansion, from, known->key.pair));
  assert(known->receiver_part == expansion->state[known->key.pair.receiver] &&
         known->sender_part == expansion->state[known->key.pair.sender]);
  assert(known->label == arrival->label && known->rounds == arrival->move.rounds);
}

static void take(struct expansion *expansion, uint32_t from, const struct branch *branch) {
  const struct shortcut *known = shortcuts_find(&expansion->shortcuts, branch->key);
  if (known && !expansion->options.self_check) {
    apply_shortcut(expansion, from, known);
    store(expansion, from, (struct arrival){{branch->choice, known->rounds}, .label = known->label});
    return;
  }
  const struct transition *transition = &branch->transition;
  struct arrival arrival = {.move.choice = branch->choice, .refusable = transition->flags & TRANSITION_REFUSABLE};
  if (transition->flags & TRANSITION_ASSUMES) arrival.flags |= NODE_ASSUMED;
  if (transition->flags & TRANSITION_SERVES) arrival.flags |= NODE_SERVED;
  cursor_load(expansion->cursor, graph_state(&expansion->graph, from), true);
  if (branch->key.request) cursor_confine(expansion->cursor, branch->key.pair);
  cursor_take(expansion->cursor, transition);
  finish_move(expansion, from, &arrival);
  if (known) check_shortcut(expansion, from, known, &arrival);
  note_shortcut(expansion, from, branch->key, &arrival);
  expansion_explain(expansion, from, &arrival.move);
}

static bool take_again(struct expansion *expansion, const struct arrival *arrival) {
  cursor_choices(expansion->cursor, &expansion->choices);
  if (arrival->move.choice >= expansion->choices.transitions.count) return false;
  struct transition transition = expansion->choices.transitions.items[arrival->move.choice];
  bool finds_message = transition.kind == TRANSITION_ANSWER && transition.answer.selection == SELECT_MESSAGE;
  if (arrival->flags & NODE_SERVED && !finds_message) return false;
  if (arrival->flags & NODE_ASSUMED) transition.flags |= TRANSITION_ASSUMES;
  if (arrival->flags & NODE_SERVED) transition.flags |= TRANSITION_SERVES;
  cursor_keep(expansion->cursor);
  cursor_take(expansion->cursor, &transition);
  return true;
}

bool expansion_retrace(struct expansion *expansion, uint32_t from, const struct arrival *arrival) {
  bool chooses = arrival->move.choice != NO_CHOICE;
  if (from == ROOT)
    cursor_start(expansion->cursor);
  else
    cursor_load(expansion->cursor, graph_state(&expansion->graph, from), chooses);
  if (chooses && !take_again(expansion, arrival)) return false;
  for (uint32_t round = 0; round < arrival->move.rounds; round++)
    if (watch_glance(expansion->watch) || !cursor_round(expansion->cursor)) return false;
  if (expansion_must_stop(expansion)) return false;
  cursor_save(expansion->cursor, expansion->state);
  return true;
}

static void prefetch_ends(struct expansion *expansion, const struct plan *plan) {
  enum { AT_ONCE = 16 };
  uint32_t hashes[AT_ONCE];
  size_t count = 0;
  for (size_t i = 0; i < plan->branches.count && count < AT_ONCE; i++) {
    const struct shortcut *known = shortcuts_find(&expansion->shortcuts, plan->branches.items[i].key);
    if (!known) continue;
    apply_shortcut(expansion, plan->from.state, known);
    hashes[count++] = tuples_prefetch(&expansion->graph.states, expansion->state);
  }
  for (size_t i = 0; i < count; i++) tuples_prefetch_words(&expansion->graph.states, hashes[i]);
}

void expansion_follow_and_tell(struct expansion *expansion, const struct plan *plan,
                               void (*on_end)(void *context, size_t branch, const uint32_t *state), void *context) {
  uint32_t from = plan->from.state;
  expansion->depth = plan->from.depth;
  graph_open(&expansion->graph, from);
  if (plan->loops) graph_connect(&expansion->graph, from, from, false, 0);
  prefetch_ends(expansion, plan);
  for (size_t i = 0; i < plan->branches.count && !expansion_must_stop(expansion); i++) {
    take(expansion, from, &plan->branches.items[i]);
    if (on_end) on_end(context, i, expansion->state);
  }
}

bool expansion_pass_checkpoint(struct expansion *expansion, uint32_t state) {
  if (!(expansion->graph.nodes.items[state].flags & NODE_CHECKPOINT)) return false;
  cursor_load(expansion->cursor, graph_state(&expansion->graph, state), false);
  if (!cursor_round(expansion->cursor)) return false;
  go_on(expansion, state, 1);
  return true;
}

void expansion_report_livelock(struct expansion *expansion, uint32_t state) {
  cursor_load(expansion->cursor, graph_state(&expansion->graph, state), true);
  cursor_raise_livelock(expansion->cursor);
  expansion_explain(expansion, state, NULL);
}
