#include "platforms/budget.h"

#include "search/expansion.h"
#include "search/strategies/depth_first.h"

struct bounded {
  struct strategy strategy;
  struct strategy *inner;
  const struct lab *lab;
  struct budget *budget;
  uint64_t work_before, edges_before; // the latter counts those of searches that a lesson has ended
  uint64_t edges;
};

static void add(struct strategy *strategy, struct pending pending) {
  struct strategy *inner = ((struct bounded *)strategy)->inner;
  inner->add(inner, pending);
}

// To give up is to stop as an error would, so the search doesn't count as finished.
static bool advance(struct strategy *strategy, struct expansion *expansion) {
  struct bounded *own = (struct bounded *)strategy;
  struct budget *budget = own->budget;
  if (!own->inner->advance(own->inner, expansion)) return false;
  uint64_t work = lab_work(own->lab) - own->work_before;
  own->edges = expansion->graph.edges.count;
  budget->has_ended |= expansion->has_ended;
  bool spent = work > budget->work || own->edges_before + own->edges > budget->edges;
  // A search with one schedule is over at once, whatever it has cost.
  bool branches = expansion->choices_by_site.count;
  if ((budget->has_ended && spent && branches) || work > budget->most_work) expansion->findings->stop = true;
  return true;
}

static void clear(struct strategy *strategy) {
  struct bounded *own = (struct bounded *)strategy;
  own->edges_before += own->edges;
  own->edges = 0;
  own->inner->clear(own->inner);
}

static void release(struct strategy *strategy) {
  struct bounded *own = (struct bounded *)strategy;
  own->inner->free(own->inner);
  free(own);
}

struct strategy *budget_strategy(const struct lab *lab, struct budget *budget) {
  struct bounded *own = alloc_zeroed(1, sizeof *own);
  *own = (struct bounded){
      {add, advance, clear, release}, depth_first_new(lab->ranks), lab, budget, .work_before = lab_work(lab)};
  return &own->strategy;
}
