// Gives states their edges, and has each new finding explained. A state is planned first (planning.h), and followed
// later.
#ifndef AISLINN_SEARCH_EXPANSION_H
#define AISLINN_SEARCH_EXPANSION_H

#include "search/audit.h"
#include "search/schedule.h"
#include "search/shortcuts.h"
#include "search/strategy.h"
#include "search/stubborn.h"

enum order { ORDER_DEPTH, ORDER_BREADTH, ORDER_HUNT };

struct search_options {
  enum order order; // of its strategy
  uint64_t seed;    // of its hunt
  bool reduction;
  bool self_check;     // take no shortcut but compare with it, and audit each stubborn set
  uint64_t max_states; // or 0
  uint64_t twins_from; // the states after which it starts again with twins; or 0
  uint64_t large_from; // the states after which explorers may divide it; or 0
  bool scatters; // explorers hand on half of all states at random, to test what few searches would do by themselves
};

// An edge that leads to expansion->state.
struct arrival {
  struct move move;
  uint32_t label;
  bool refusable;
  uint8_t flags; // of its node, if that is new
};

// For one explorer's part of a divided search.
struct division {
  // In place of storing a state that the graph lacks. The edge to it is the last, and leads to its start for now.
  void (*claim)(void *context, uint32_t from, const struct arrival *arrival);
  // In place of expansion_explain.
  void (*tell)(void *context, uint32_t state, const struct move *move);
  void *context;
};

// It must stay where it was initialised.
struct expansion {
  struct search_options options;
  struct model *model;
  struct findings *findings;
  struct watch *watch;
  struct strategy *strategy; // gets the new states
  struct division division;  // zero unless there is one

  // Since the search last started.
  struct graph graph;
  struct shortcuts shortcuts;
  bool has_ended;     // some schedule
  bool has_unsettled; // a checkpoint was expanded fully, which leaves forced transitions to the states that follow
  uint32_t depth, deepest;
  uint64_t branchings; // states with several edges
  uint64_t walked;     // states that a strategy has passed in place of storing any
  ARRAY(uint64_t) choices_by_site;

  struct cursor *cursor;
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

// That of options.max_states.
void expansion_stop_at_limit(const struct expansion *expansion);

// Gives expansion->state, which the graph lacks, a node, but no edge.
uint32_t expansion_add_state(struct expansion *expansion, uint32_t from, const struct arrival *arrival);

// Makes the move again by which another explorer has first reached a state, and sets expansion->state. False if the
// state here doesn't have that move.
bool expansion_retrace(struct expansion *expansion, uint32_t from, const struct arrival *arrival);

// For the new findings, which were raised in the state or, unless that is NULL, on this move from it.
void expansion_explain(struct expansion *expansion, uint32_t state, const struct move *move);

// If the state only cuts a stretch without choices, makes its one edge. Else it needs a plan.
bool expansion_pass_checkpoint(struct expansion *expansion, uint32_t state);

// Replaces the state's edges. `on_end` hears to which state each branch has led, and may be NULL.
void expansion_follow_and_tell(struct expansion *expansion, const struct plan *plan,
                               void (*on_end)(void *context, size_t branch, const uint32_t *state), void *context);

static inline void expansion_follow(struct expansion *expansion, const struct plan *plan) {
  expansion_follow_and_tell(expansion, plan, NULL, NULL);
}

void expansion_report_livelock(struct expansion *expansion, uint32_t state);

#endif
