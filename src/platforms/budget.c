#include "platforms/budget.h"

#include "search/planning.h"

struct bounded {
  struct strategy strategy;
  const struct lab *lab;
  struct budget *budget;
  uint64_t work_before;
  uint64_t edges, earlier_edges; // of this search, and of those that a lesson has ended

  ARRAY(struct pending) waiting; // in the order of their arrival
  size_t oldest;
  struct pending next; // the first new state that the last expansion led to
  bool has_next;
  struct plan plan;
};

static void add(struct strategy *strategy, struct pending pending) {
  struct bounded *own = (struct bounded *)strategy;
  if (own->has_next)
    array_push(&own->waiting, pending);
  else
    own->next = pending;
  own->has_next = true;
}

static bool is_spent(struct bounded *own, const struct expansion *expansion) {
  struct budget *budget = own->budget;
  uint64_t work = lab_work(own->lab) - own->work_before;
  own->edges = expansion->graph.edges.count;
  budget->has_ended |= expansion->has_ended;
  return work > budget->most_work ||
         (budget->has_ended && (work > budget->work || own->earlier_edges + own->edges > budget->edges));
}

// To give up is to stop as an error would, so the search doesn't count as finished.
static bool advance(struct strategy *strategy, struct expansion *expansion) {
  struct bounded *own = (struct bounded *)strategy;
  bool is_spent_now = is_spent(own, expansion);
  if (!own->has_next && own->oldest == own->waiting.count) return false;
  if (is_spent_now) {
    expansion->findings->stop = true;
    return true;
  }
  struct pending from = own->has_next ? own->next : own->waiting.items[own->oldest++];
  own->has_next = false;
  if (planning_choose(expansion, &own->plan, from)) expansion_follow(expansion, &own->plan);
  return true;
}

static void clear(struct strategy *strategy) {
  struct bounded *own = (struct bounded *)strategy;
  own->earlier_edges += own->edges;
  own->edges = own->oldest = own->waiting.count = 0;
  own->has_next = false;
}

static void release(struct strategy *strategy) {
  struct bounded *own = (struct bounded *)strategy;
  free(own->waiting.items);
  free(own->plan.branches.items);
  free(own);
}

struct strategy *budget_strategy(const struct lab *lab, struct budget *budget) {
  struct bounded *own = alloc_zeroed(1, sizeof *own);
  *own = (struct bounded){{add, advance, .clear = clear, .free = release}, lab, budget, .work_before = lab_work(lab)};
  return &own->strategy;
}
