#include "ranks/lanes.h"

enum { ERRANDS_PER_REVIEW = 2048 };

static struct runner *runner_of(const struct lanes *lanes, struct pool *pool, unsigned lane) {
  return &pool->runners[(lane + lanes->shifts[lane]) % (unsigned)pool->count];
}

// The worker that was awaited most often gives a lane to the one that was least.
static void review(struct lanes *lanes, struct pool *pool) {
  struct runner *busiest = pool->runners, *idlest = pool->runners;
  for (struct runner *runner = pool->runners; runner < pool->runners + pool->count; runner++) {
    if (runner->awaited > busiest->awaited) busiest = runner;
    if (runner->awaited < idlest->awaited) idlest = runner;
  }
  for (unsigned tries = 0; busiest->awaited > 2 * idlest->awaited && tries < LANES; tries++) {
    unsigned lane = lanes->next++ % LANES;
    if (runner_of(lanes, pool, lane) != busiest) continue;
    lanes->shifts[lane] = (unsigned)(lanes->shifts[lane] + (idlest - busiest) + pool->count) % (unsigned)pool->count;
    break;
  }
  for (int i = 0; i < pool->count; i++) pool->runners[i].awaited = 0;
}

struct runner *lanes_choose(struct lanes *lanes, struct pool *pool, unsigned lane) {
  if (++lanes->errands % ERRANDS_PER_REVIEW == 0) review(lanes, pool);
  return runner_of(lanes, pool, lane % LANES);
}
