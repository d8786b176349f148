// An error's schedule, followed once more: all that happened on it, and what was left open at its end.
#ifndef AISLINN_CAUSES_SCENE_H
#define AISLINN_CAUSES_SCENE_H

#include "causes/chronicle.h"
#include "model/loose_ends.h"
#include "platforms/lab.h"

// A loose end, or one of the calls that the error says don't fit each other.
struct debt {
  const struct entry *call;
  uint32_t record;
  struct envelope envelope;
};

// It must stay where it was opened.
struct scene {
  const struct lab *lab;
  const struct store *store;
  const struct finding *finding;
  int size;
  struct run run; // whose follower has the moves, and stands at their end
  struct chronicle chronicle;
  ARRAY(struct debt) debts;
};

// Says whether the schedule has led to the error again. The scene must be closed in any case.
bool scene_open(struct scene *scene, const struct lab *lab, const struct finding *finding);
void scene_close(struct scene *scene);

// Whether the call has a debt.
bool scene_is_open(const struct scene *scene, const struct entry *call);

// Whether the error is the only one on its schedule.
bool scene_has_one_error(const struct scene *scene);

#endif
