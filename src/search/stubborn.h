// Chooses which of a state's transitions to explore: the smallest stubborn set. See docs/semantics.md.
#ifndef AISLINN_SEARCH_STUBBORN_H
#define AISLINN_SEARCH_STUBBORN_H

#include "model/needs.h"

// Zeroed, it is ready.
struct stubborn {
  words chosen; // indices of transitions, those that can be refused last

  struct closure closure;
  words sizes; // by group: how many of its transitions are enabled
  words best;  // groups
};

void stubborn_free(struct stubborn *stubborn);

// After cursor_choices. May flag transitions with TRANSITION_ASSUMES or TRANSITION_SERVES.
void stubborn_choose(struct stubborn *stubborn, struct cursor *cursor, struct choices *choices);
void stubborn_choose_all(struct stubborn *stubborn, const struct choices *choices);

#endif
