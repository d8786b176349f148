#include "platforms/samples.h"

#include "search/stored.h"

enum {
  FEW_EDGES = 512,     // each has a sample
  MOST_SAMPLES = 48,   // of more edges
  LONGEST_EDGE = 1024, // rounds
  MOST_ROUNDS = 4096,  // no sample begins after so many: even cached steps take time
};

// Says whether the edge is the one by which its target was first reached, and has edges in turn. Schedules
// that end with the other edges pass along all of these.
static bool leads_on(const struct graph *graph, uint32_t state, size_t edge) {
  uint32_t target = edge_target(graph, edge);
  for (size_t earlier = graph->nodes.items[state].first_edge; earlier < edge; earlier++)
    if (edge_target(graph, earlier) == target) return false;
  return graph->nodes.items[target].parent == state && graph->nodes.items[target].edge_count;
}

static void add_edges(struct samples *samples, const struct graph *graph) {
  for (uint32_t state = ROOT + 1; state < graph->nodes.count; state++) {
    graph_each_edge(edge, graph, state) {
      if (edge % samples->stride == 0 && !leads_on(graph, state, edge))
        array_push(&samples->all, {state, (uint32_t)(edge - graph->nodes.items[state].first_edge)});
    }
  }
}

struct samples samples_of(const struct search *search) {
  const struct graph *graph = &search->expansion.graph;
  struct samples samples = {.expansion = &search->expansion, .stride = 1};
  uint32_t end = ROOT + 1;
  while (end + 1 < graph->nodes.count && !(graph->nodes.items[end].flags & NODE_COMPLETE)) end++;
  array_push(&samples.all, {end, NO_CHOICE});
  if (!search->expansion.choices_by_site.count) return samples;
  if (graph->edges.count > FEW_EDGES) samples.stride = graph->edges.count / MOST_SAMPLES + 1;
  add_edges(&samples, graph);
  return samples;
}

void samples_free(struct samples *samples) {
  free(samples->all.items);
}

size_t samples_choices(const struct samples *samples) {
  schedule moves = {0};
  schedule_to(&samples->expansion->graph, samples->all.items[0].state, &moves);
  size_t choices = 0;
  array_each(move, &moves) choices += move->choice != NO_CHOICE;
  free(moves.items);
  return choices;
}

// An edge doesn't store its choice, so the state's branches are worked out again.
static void add_move(const struct expansion *expansion, schedule *moves, uint32_t branch) {
  struct findings unheard;
  findings_init_beside(&unheard, (struct finding_policy){.keep_going = true}, expansion->findings);
  struct follower follower = follower_new(expansion->model, &unheard, expansion->watch);
  struct stubborn stubborn = {0};
  if (follower_follow(&follower, moves->items, moves->count)) follower_begin_move(&follower, true);
  if (!cursor_interrupted(follower.cursor) && follower.choices.transitions.count) {
    if (expansion->options.reduction)
      stubborn_choose(&stubborn, follower.cursor, &follower.choices);
    else
      stubborn_choose_all(&stubborn, &follower.choices);
  }
  if (branch < stubborn.chosen.count) {
    follower_end_move(&follower,
                      (struct move){stubborn.chosen.items[branch], expansion->options.reduction ? LONGEST_EDGE : 0});
    array_push(moves, follower.done.items[follower.done.count - 1]);
  }
  stubborn_free(&stubborn);
  follower_free(&follower);
  findings_free(&unheard);
}

json_t *samples_next(struct samples *samples) {
  if (samples->taken == samples->all.count || samples->rounds > MOST_ROUNDS) return NULL;
  const struct expansion *expansion = samples->expansion;
  struct sample sample = samples->all.items[samples->taken++];
  schedule moves = {0};
  schedule_to(&expansion->graph, sample.state, &moves);
  if (sample.branch != NO_CHOICE && !(expansion->graph.nodes.items[sample.state].flags & NODE_CHECKPOINT))
    add_move(expansion, &moves, sample.branch);
  array_each(move, &moves) samples->rounds += move->rounds + 1;
  json_t *stored = stored_write(expansion->model, expansion->findings, &moves);
  free(moves.items);
  return stored;
}

bool samples_are_exhaustive(const struct samples *samples) {
  return samples->stride == 1 && samples->taken == samples->all.count;
}
