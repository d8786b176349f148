// What a large search may change about the program's world, so that more states merge. Each change starts it anew.
#ifndef AISLINN_TACTICS_REMEDIES_H
#define AISLINN_TACTICS_REMEDIES_H

#include "platforms/lab.h"

// Zeroed, none is taken.
struct remedies {
  bool still_clock, arenas, answer_slots;
  bool is_wary;        // an error didn't stand, so the clock ticks and spins aren't cut
  struct tally before; // the ranks', when the present search began
};

// For a search that is about to begin.
struct rules remedies_rules(struct remedies *remedies, const struct ranks *ranks, struct rules rules);

// Takes those that a search with these options had.
void remedies_resume(struct remedies *remedies, const struct model_options *options);

// Whether the search should stop for another, which is then taken.
bool remedies_extend(struct remedies *remedies, const struct lab *lab);

// Once it has ended: whether each error recurs without what can make one up. If not, it becomes wary.
bool remedies_confirm(struct remedies *remedies, const struct lab *lab);

// States the still clock among the bounds.
void remedies_note(const struct lab *lab);

#endif
