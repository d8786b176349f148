#include "platforms/draws.h"

#include "platforms/walk.h"
#include "search/stored.h"

enum {
  MOST_DRAWS = 48,
  MOST_WORK = 16384, // no draw begins after so much, and a random one ends there
};

static uint32_t choose(void *context, const struct walk *walk) {
  struct draws *draws = context;
  return draws->taken ? (uint32_t)((size_t)nrand48(draws->random) % walk->alternatives.count) : 0;
}

static void go(struct draws *draws, struct walk *walk) {
  while (!draws->taken || draws->work + walk->work < MOST_WORK) {
    if (walk_move(walk, choose, draws) == WALK_GOES_ON) continue;
    if (!model_has_learnt(walk->run.model)) return;
    model_adopt(walk->run.model);
    walk_restart(walk);
  }
}

json_t *draws_next(struct draws *draws, const struct lab *lab, json_t *lessons, bool reduces) {
  if (draws->taken == MOST_DRAWS || draws->work >= MOST_WORK) return NULL;
  struct walk walk;
  walk_open(&walk, lab, json_incref(lessons), reduces, true);
  go(draws, &walk);
  draws->taken++;
  draws->work += walk.work;
  struct run *run = &walk.run;
  bool has_schedule = run->follower.done.count && !lab->watch->reason;
  json_t *stored = has_schedule ? stored_write(run->model, &run->findings, &run->follower.done) : NULL;
  walk_close(&walk);
  return stored;
}
