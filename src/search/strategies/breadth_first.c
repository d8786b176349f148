#include "search/strategies/breadth_first.h"

#include "search/planning.h"
#include "search/strategies/agenda.h"

struct breadth_first {
  struct strategy strategy;
  struct pending_list queue;
  struct plan plan;
};

static void add(struct strategy *strategy, struct pending pending) {
  array_push(&((struct breadth_first *)strategy)->queue.states, pending);
}

static size_t count(const struct strategy *strategy) {
  return pending_list_count(&((const struct breadth_first *)strategy)->queue);
}

static struct pending take(struct strategy *strategy) {
  struct pending_list *queue = &((struct breadth_first *)strategy)->queue;
  return queue->states.items[queue->first++];
}

static bool advance(struct strategy *strategy, struct expansion *expansion) {
  struct breadth_first *own = (struct breadth_first *)strategy;
  if (!count(strategy)) return false;
  if (planning_choose(expansion, &own->plan, take(strategy))) expansion_follow(expansion, &own->plan);
  return true;
}

static void clear(struct strategy *strategy) {
  struct pending_list *queue = &((struct breadth_first *)strategy)->queue;
  queue->first = queue->states.count = 0;
}

static void release(struct strategy *strategy) {
  struct breadth_first *own = (struct breadth_first *)strategy;
  free(own->queue.states.items);
  free(own->plan.branches.items);
  free(own);
}

struct strategy *breadth_first_new(void) {
  struct breadth_first *own = alloc_zeroed(1, sizeof *own);
  own->strategy = (struct strategy){add, advance, count, take, clear, release};
  return &own->strategy;
}
