// Gives states their edges, and has each new finding explained. A state is planned first (planning.h), and followed
// later.
#ifndef AISLINN_SEARCH_EXPANSION_H
#define AISLINN_SEARCH_EXPANSION_H

#include "search/audit.h"
#include "search/schedule.h"
#include "search/shortcuts.h"
#include "search/strategy.h"
#include "search/stubborn.h"

struct search_options {
  bool reduction;
  bool self_check;     // take no shortcut but compare with it, and audit each stubborn set
  uint64_t max_states; // or 0
  uint64_t twins_from; // the states after which it starts again with twins; or 0
};

// It must stay where it was initialised.
struct expansion {
  struct search_options options;
  struct model *model;
  struct findings *findings;
  struct watch *watch;
  struct strategy *strategy; // gets the new states

  // Since the search last started.
  struct graph graph;
  struct shortcuts shortcuts;
  bool has_ended;     // some schedule
  bool has_unsettled; // a checkpoint was expanded fully, which leaves forced transitions to the states that follow
  uint32_t depth, deepest;
  uint64_t branchings; // states with several edges
  ARRAY(uint64_t) choices_by_site;

  struct cursor *cursor;
  struct trial lookahead;
  struct audit audit;
  struct choices choices;
  struct stubborn stubborn;
  uint32_t *state;
  size_t explained; // findings
};

// A transition that the search takes.
struct branch {
  struct transition transition;
  uint32_t choice; // its index among all of the state's
  struct shortcut_key key;
};

// Its owner frees the branches.
struct plan {
  struct pending from;
  ARRAY(struct branch) branches;
  bool loops; // the state has an edge to itself besides
};

void expansion_init(struct expansion *expansion, struct search_options options, struct model *model,
                    struct findings *findings, struct watch *watch, struct strategy *strategy);
void expansion_free(struct expansion *expansion);

// Forgets all states, and makes the root's edge.
void expansion_start(struct expansion *expansion);

static inline bool expansion_must_stop(const struct expansion *expansion) {
  return cursor_interrupted(expansion->cursor) || model_has_learnt(expansion->model);
}

// For the new findings, which were raised in the state or, unless that is NULL, on this move from it.
void expansion_explain(struct expansion *expansion, uint32_t state, const struct move *move);

// If the state only cuts a stretch without choices, makes its one edge. Else it needs a plan.
bool expansion_pass_checkpoint(struct expansion *expansion, uint32_t state);

// Adds the steps that following the plan will begin with, as far as they are easily known.
void expansion_look_ahead(struct expansion *expansion, const struct plan *plan, step_requests *steps);

// Replaces the state's edges.
void expansion_follow(struct expansion *expansion, const struct plan *plan);

void expansion_report_livelock(struct expansion *expansion, uint32_t state);

#endif
