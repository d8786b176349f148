// Looks for errors on whole schedules that differ early, which a depth-first search comes to last. It has a model and
// findings of its own, and proves nothing.
#ifndef AISLINN_TACTICS_HUNT_H
#define AISLINN_TACTICS_HUNT_H

#include "search/expansion.h"
#include "tactics/plans.h"

// It must stay where it was opened.
struct hunt {
  struct lab lab;
  struct plans *plans; // borrowed
  bool is_alone;       // no search reports warnings and bounds
  struct walk walk;
  size_t examined, bounds; // of the walk's findings
  uint64_t steps;          // that were new
};

void hunt_open(struct hunt *hunt, struct lab lab, struct plans *plans, bool reduces, bool is_alone);
void hunt_close(struct hunt *hunt);

// Makes one move. An error goes to the check's findings, and stops them as the search's would.
void hunt_advance(struct hunt *hunt);

// The member `hunt` of report.json.
json_t *hunt_coverage(const struct plans *plans);

#endif
