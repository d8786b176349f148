// The states that the search has stored, and the edges between them. An edge is one choice, and the rounds of forced
// transitions that follow it.
#ifndef AISLINN_SEARCH_GRAPH_H
#define AISLINN_SEARCH_GRAPH_H

#include "model/state/transition.h"
#include "support/intern.h"
#include "support/tuples.h"
#include "support/watch.h"

// It comes before the first state, and its one edge starts the program.
enum { ROOT = 0 };

#define NO_CHOICE UINT32_MAX

struct move {
  uint32_t choice; // an index among the state's transitions; NO_CHOICE goes on with forced ones
  uint32_t rounds;
};

enum {
  NODE_CHECKPOINT = 1, // stored only to cut a long stretch without choices
  NODE_FULL = 2,       // has an edge for every enabled transition
  NODE_COMPLETE = 4,   // all ranks have exited
  NODE_END = 8,        // counts as an end for livelocks
  NODE_EXPANDED = 16,
  NODE_ASSUMED = 32, // the choice by which it was first reached had TRANSITION_ASSUMES
  NODE_SERVED = 64,  // or TRANSITION_SERVES
  NODE_HELD = 128,   // in a divided search: this explorer has expanded it, or is to
};

enum { LONGEST_MOVE = (1 << 24) - 1 }; // in rounds

struct node {
  uint32_t parent, choice; // by which it was first reached
  uint32_t rounds : 24, flags : 8;
  uint32_t first_edge, edge_count;
};

struct graph {
  struct tuples states;
  ARRAY(struct node) nodes;
  words edges;  // twice the target, plus 1 if the choice can be refused
  words labels; // by edge; those left off at the end are empty
  struct intern label_lists;
};

void graph_init(struct graph *graph, size_t width);
void graph_free(struct graph *graph);

static inline const uint32_t *graph_state(const struct graph *graph, uint32_t state) {
  return tuples_get(&graph->states, state);
}

// Without the root.
static inline size_t graph_states(const struct graph *graph) {
  return graph->nodes.count - 1;
}

// Whether one more state or edge might get no number.
static inline bool graph_is_full(const struct graph *graph) {
  return graph->nodes.count >= ID_LIMIT || graph->edges.count >= UINT32_MAX - 1;
}

void graph_stop_as_full(struct watch *watch);

// Gives the state a new, empty list of edges, to which graph_connect adds.
void graph_open(struct graph *graph, uint32_t state);
void graph_connect(struct graph *graph, uint32_t from, uint32_t to, bool refusable, uint32_t label);

// The id of a list of label items; 0 if it is empty.
static inline uint32_t graph_add_label(struct graph *graph, const label_items *label) {
  return intern_add(&graph->label_lists, label->items, label->count * sizeof *label->items);
}

static inline uint32_t edge_target(const struct graph *graph, size_t edge) {
  return graph->edges.items[edge] >> 1;
}

static inline bool edge_is_refusable(const struct graph *graph, size_t edge) {
  return graph->edges.items[edge] & 1;
}

struct label {
  const struct label_item *items;
  size_t count;
};

static inline struct label graph_label_list(const struct graph *graph, uint32_t id) {
  struct bytes list = intern_get(&graph->label_lists, id);
  return (struct label){list.bytes, list.size / sizeof(struct label_item)};
}

static inline struct label edge_label(const struct graph *graph, size_t edge) {
  return edge < graph->labels.count ? graph_label_list(graph, graph->labels.items[edge]) : (struct label){0};
}

// NOLINTBEGIN(bugprone-macro-parentheses): `edge` is declared here
#define graph_each_edge(edge, graph, state)                                                                            \
  for (size_t edge = (graph)->nodes.items[state].first_edge,                                                           \
              edge##_end = edge + (graph)->nodes.items[state].edge_count;                                              \
       edge < edge##_end; edge++)
// NOLINTEND(bugprone-macro-parentheses)

// No state was lost, and no schedule breaks off in a state that wasn't judged to be an end.
bool graph_is_closed(const struct graph *graph);

// In Graphviz's language.
void graph_print(const struct graph *graph, FILE *out);

#endif
