// Which schedules a hunt takes. After the plain one and its opposite, three kinds take turns:
//
// - all with one deviation, the earliest first; then all with two, and so on;
// - random choices;
// - random priorities of the ranks, which change a few times (Burckhardt and others, ASPLOS 2010).
#ifndef AISLINN_TACTICS_PLANS_H
#define AISLINN_TACTICS_PLANS_H

#include "platforms/walk.h"

// Zeroed but for the seed, it is at the first. It holds nothing of a model or a store, and so can outlive them.
struct plans {
  uint64_t seed, number;
  bool are_random;    // all of them, since another explorer takes the others
  uint64_t schedules; // that were complete
  uint32_t longest;   // of them, in choices

  // For each deviation of the next systematic schedule, how many others it passes over after the one before.
  words skips;
  uint32_t tried;    // all schedules with fewer deviations than this were complete
  bool has_found;    // some schedule with as many deviations as there are skips
  bool has_gap;      // some systematic one was cut
  bool is_exhausted; // none has more deviations

  size_t placed; // in the present schedule
  uint32_t passed;
};

void plans_free(struct plans *plans);

// A chooser, with the plans as its context.
uint32_t plans_choose(void *context, const struct walk *walk);

// Goes on to the next schedule.
void plans_finish(struct plans *plans, const struct walk *walk, enum walk_status status);

// Starts the present schedule again; or all systematic ones, since the choices are others from now on.
void plans_repeat(struct plans *plans);
void plans_reconsider(struct plans *plans);

#endif
