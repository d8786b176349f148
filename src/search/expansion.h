// Gives states their edges, and has each new finding explained. A state is planned first, and followed later.
#ifndef AISLINN_SEARCH_EXPANSION_H
#define AISLINN_SEARCH_EXPANSION_H

#include "search/search.h"

// A transition that the search takes.
struct branch {
  struct transition transition;
  uint32_t choice; // its index among all of the state's
  struct shortcut_key key;
};

struct plan {
  uint32_t state, depth;
  ARRAY(struct branch) branches;
  bool loops; // the state has an edge to itself besides
};

static inline bool must_stop(const struct search *search) {
  return model_interrupted(search->model) || model_has_learnt(search->model);
}

static inline struct node *node_of(struct search *search, uint32_t state) {
  return &search->graph.nodes.items[state];
}

// Makes the root's edge.
void expansion_start(struct search *search);

// If the state only cuts a stretch without choices, makes its one edge. Else it needs a plan.
bool expansion_pass_checkpoint(struct search *search, uint32_t state);

// Judges the state, and chooses among its transitions; `fully` takes all.
void expansion_plan(struct search *search, struct plan *plan, uint32_t state, bool fully);

// Lets the lane's worker start on the steps that following the plan will begin with.
void expansion_foresee(struct search *search, const struct plan *plan, unsigned lane);

// Replaces the state's edges, and adds the new states to the current dive.
void expansion_follow(struct search *search, const struct plan *plan);

void expansion_report_livelock(struct search *search, uint32_t state);

#endif
