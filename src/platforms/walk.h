// Goes along one schedule, and stores no graph. Each choice is among the transitions that the search would take. The
// first of them is the *plain* one, and any other a *deviation*.
#ifndef AISLINN_PLATFORMS_WALK_H
#define AISLINN_PLATFORMS_WALK_H

#include "platforms/lab.h"
#include "search/stubborn.h"

struct deviation {
  uint32_t position; // how many choices came before
  uint32_t alternative;
};

typedef ARRAY(struct deviation) deviations;

enum walk_status {
  WALK_GOES_ON,
  WALK_COMPLETE, // at the end of all ranks, or at a deadlock
  WALK_CUT,      // by an error, a lesson, a limit, or a cycle
};

// It must stay where it was opened.
struct walk {
  struct run run;
  bool reduces;
  struct stubborn stubborn;
  words alternatives; // of the present choice, as indices of its transitions
  size_t unrefusable; // so many of them come first, and make progress

  deviations made;
  uint32_t position, repeats;
  bool is_settled;
  uint32_t *landmark; // an earlier state
  uint64_t work;      // in all its schedules: a measure like that of the search's edges
};

// Returns an index into walk->alternatives, of which there are several.
typedef uint32_t chooser(void *context, const struct walk *walk);

// It begins with these lessons, as model_lessons gives them, and takes them. One that `learns` may find more.
void walk_open(struct walk *walk, const struct lab *lab, json_t *lessons, bool reduces, bool learns);
void walk_close(struct walk *walk);

void walk_restart(struct walk *walk);
enum walk_status walk_move(struct walk *walk, chooser *choose, void *context);

static inline const struct transition *walk_alternative(const struct walk *walk, size_t index) {
  return &walk->run.follower.choices.transitions.items[walk->alternatives.items[index]];
}

#endif
