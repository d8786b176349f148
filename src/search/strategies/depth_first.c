#include "search/strategies/depth_first.h"

#include "search/planning.h"
#include "search/strategies/dives.h"

enum { SPREAD_STATES = 8192 };

struct depth_first {
  struct strategy strategy;
  struct ranks *ranks;
  struct dives dives;
  struct plan plans[DIVES];
  uint64_t planned; // a bit for each dive whose plan is still to be followed
  step_requests steps;
};

_Static_assert(DIVES <= 64, "each dive has a bit");

static void add(struct strategy *strategy, struct pending pending) {
  dives_add(&((struct depth_first *)strategy)->dives, pending);
}

static void give_errands(struct depth_first *own, struct expansion *expansion, const struct plan *plan) {
  own->steps.count = 0;
  expansion_look_ahead(expansion, plan, &own->steps);
  array_each(step, &own->steps) ranks_foresee(own->ranks, *step, own->dives.current);
}

// The dives take turns while the time goes into new steps. A search that is small, or hasn't yet seen a schedule end,
// stays one dive. `plan` is NULL if the dive has none.
static void end_turn(struct depth_first *own, struct expansion *expansion, const struct plan *plan) {
  bool meets_new_steps = plan && ranks_meet_new_steps(own->ranks);
  if (meets_new_steps && expansion->has_ended && graph_states(&expansion->graph) >= SPREAD_STATES)
    own->dives.spread = true;
  if (meets_new_steps && own->dives.spread && ranks_are_parallel(own->ranks)) give_errands(own, expansion, plan);
  dives_turn(&own->dives, !plan || meets_new_steps);
}

static bool advance(struct strategy *strategy, struct expansion *expansion) {
  struct depth_first *own = (struct depth_first *)strategy;
  if (!own->planned && !own->dives.pending) return false;
  struct plan *plan = &own->plans[own->dives.current];
  uint64_t bit = (uint64_t)1 << own->dives.current;
  if (own->planned & bit) expansion_follow(expansion, plan);
  struct pending next;
  bool plans =
      !expansion_must_stop(expansion) && dives_take(&own->dives, &next) && planning_choose(expansion, plan, next);
  own->planned = plans ? own->planned | bit : own->planned & ~bit;
  end_turn(own, expansion, plans ? plan : NULL);
  return true;
}

static void clear(struct strategy *strategy) {
  struct depth_first *own = (struct depth_first *)strategy;
  dives_free(&own->dives);
  own->dives = (struct dives){0};
  own->planned = 0;
}

static void release(struct strategy *strategy) {
  struct depth_first *own = (struct depth_first *)strategy;
  dives_free(&own->dives);
  for (unsigned i = 0; i < DIVES; i++) free(own->plans[i].branches.items);
  free(own->steps.items);
  free(own);
}

struct strategy *depth_first_new(struct ranks *ranks) {
  struct depth_first *own = alloc_zeroed(1, sizeof *own);
  own->strategy = (struct strategy){add, advance, clear, release};
  own->ranks = ranks;
  return &own->strategy;
}
