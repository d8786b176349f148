#include "search/strategies/depth_first.h"

#include "search/planning.h"
#include "search/strategies/agenda.h"

struct depth_first {
  struct strategy strategy;
  struct agenda agenda;
  struct plan plan;
};

static void add(struct strategy *strategy, struct pending pending) {
  agenda_add(&((struct depth_first *)strategy)->agenda, pending);
}

static bool advance(struct strategy *strategy, struct expansion *expansion) {
  struct depth_first *own = (struct depth_first *)strategy;
  struct pending next;
  if (!agenda_take(&own->agenda, &next)) return false;
  if (planning_choose(expansion, &own->plan, next)) expansion_follow(expansion, &own->plan);
  return true;
}

static size_t count(const struct strategy *strategy) {
  return agenda_count(&((const struct depth_first *)strategy)->agenda);
}

static struct pending give_away(struct strategy *strategy) {
  return agenda_give_away(&((struct depth_first *)strategy)->agenda);
}

static void clear(struct strategy *strategy) {
  struct depth_first *own = (struct depth_first *)strategy;
  agenda_free(&own->agenda);
  own->agenda = (struct agenda){0};
}

static void release(struct strategy *strategy) {
  struct depth_first *own = (struct depth_first *)strategy;
  agenda_free(&own->agenda);
  free(own->plan.branches.items);
  free(own);
}

struct strategy *depth_first_new(void) {
  struct depth_first *own = alloc_zeroed(1, sizeof *own);
  own->strategy = (struct strategy){add, advance, count, give_away, clear, release};
  return &own->strategy;
}
