#include "tactics/shares.h"

#include "search/strategies/breadth_first.h"
#include "search/strategies/depth_first.h"

// Work is counted so that it doesn't depend on the machine or the workers: an edge is 1.
enum {
  STEP_WORK = 64,
  SEARCH_PER_HUNT = 16,
  MOST_WORK_ALONE = 100000 * STEP_WORK, // before all that has been stored is dropped
};

struct sharing_strategy {
  struct strategy strategy;
  struct shares shares;
  struct strategy *other;
  struct hunt hunt;
  bool reduces;
  uint64_t steps_before, edges, earlier_edges;
};

static void add(struct strategy *strategy, struct pending pending) {
  struct strategy *other = ((struct sharing_strategy *)strategy)->other;
  if (other) other->add(other, pending);
}

static uint64_t hunt_work(const struct sharing_strategy *own) {
  return own->hunt.steps * STEP_WORK + own->hunt.walk.work;
}

// A search that hasn't branched has nothing to hunt for.
static bool is_hunt_due(struct sharing_strategy *own, const struct expansion *expansion) {
  own->edges = expansion->graph.edges.count;
  uint64_t steps = own->shares.lab.ranks->tally.steps - own->steps_before - own->hunt.steps;
  return own->reduces && expansion->branchings && !own->shares.plans->is_exhausted &&
         hunt_work(own) * SEARCH_PER_HUNT < steps * STEP_WORK + own->earlier_edges + own->edges;
}

static void hunt(struct sharing_strategy *own, struct expansion *expansion) {
  hunt_advance(&own->hunt);
  ++*own->shares.hunted;
  expansion->walked += !own->other;
  expansion->explained = expansion->findings->all.count;
}

static void stop_for_rerun(struct sharing_strategy *own) {
  *own->shares.asks_for_rerun = own->shares.lab.findings->stop = true;
}

static void hunt_alone(struct sharing_strategy *own, struct expansion *expansion) {
  uint64_t limit = expansion->options.max_states;
  if (own->shares.plans->is_exhausted)
    watch_stop(expansion->watch,
               alloc_format("the hunt has no schedule left, but only a search can show that there is no error"));
  else if (limit && *own->shares.hunted >= limit)
    expansion_stop_at_limit(expansion);
  else if (hunt_work(own) > MOST_WORK_ALONE && !own->hunt.walk.run.follower.done.count &&
           !findings_have_error(expansion->findings))
    stop_for_rerun(own);
  else
    hunt(own, expansion);
}

static bool advance(struct strategy *strategy, struct expansion *expansion) {
  struct sharing_strategy *own = (struct sharing_strategy *)strategy;
  if (!own->other)
    hunt_alone(own, expansion);
  else if (own->shares.remedies && remedies_extend(own->shares.remedies, &own->shares.lab))
    stop_for_rerun(own);
  else if (is_hunt_due(own, expansion))
    hunt(own, expansion);
  else
    return own->other->advance(own->other, expansion);
  return true;
}

static size_t count(const struct strategy *strategy) {
  const struct strategy *other = ((const struct sharing_strategy *)strategy)->other;
  return other ? other->count(other) : 0;
}

static struct pending give_away(struct strategy *strategy) {
  struct strategy *other = ((struct sharing_strategy *)strategy)->other;
  return other->give_away(other);
}

static void clear(struct strategy *strategy) {
  struct sharing_strategy *own = (struct sharing_strategy *)strategy;
  own->earlier_edges += own->edges;
  own->edges = 0;
  if (own->other) own->other->clear(own->other);
}

static void release(struct strategy *strategy) {
  struct sharing_strategy *own = (struct sharing_strategy *)strategy;
  if (own->other) own->other->free(own->other);
  hunt_close(&own->hunt);
  free(own);
}

static struct strategy *strategy_of(enum order order) {
  switch (order) {
  case ORDER_DEPTH: return depth_first_new();
  case ORDER_BREADTH: return breadth_first_new();
  case ORDER_HUNT: return NULL;
  }
  UNREACHABLE();
}

struct strategy *shares_strategy(struct shares shares, struct search_options options) {
  struct strategy *other = strategy_of(options.order);
  bool reduces = options.reduction;
  struct sharing_strategy *own = alloc_zeroed(1, sizeof *own);
  *own = (struct sharing_strategy){{add, advance, count, give_away, clear, release},
                                   shares,
                                   other,
                                   .reduces = reduces,
                                   .steps_before = shares.lab.ranks->tally.steps};
  hunt_open(&own->hunt, shares.lab, shares.plans, reduces, !other);
  return &own->strategy;
}
