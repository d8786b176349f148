// Leaves an error's schedule at one of its moves, and goes on from there as a plain library would, to see whether the
// program then passes. Nothing that it meets counts for the check.
#ifndef AISLINN_CAUSES_DETOUR_H
#define AISLINN_CAUSES_DETOUR_H

#include "causes/scene.h"

// How it decides. Only the last lets a call return before its partner has come.
enum manner {
  MANNER_FAIR,  // for the sender, rank or request that has waited longest for its turn
  MANNER_FIRST, // for the lowest
  MANNER_LAST,  // for the highest
  MANNER_EAGER, // fair, and buffers when nothing else can happen
};

// When each rank last decided for whom.
struct fairness {
  struct tuples pairs; // a rank, and whom cursor_favoured names
  words times;         // by pair
  uint32_t now;
};

// The state before a move of the scene's schedule, or after the last. It must stay where it was opened.
struct fork {
  const struct scene *scene;
  struct findings unheard;
  struct follower follower; // has the state and its choices, also after a detour
  struct fairness fairness;
  uint64_t calls_to_error;
};

// Says whether it has got there. The fork must be closed in any case.
bool fork_open(struct fork *fork, const struct scene *scene, size_t move);
void fork_close(struct fork *fork);

// Of the fork's transitions that aren't `tried`, the index of the one that the manner prefers; or NO_CHOICE.
uint32_t fork_prefer(const struct fork *fork, enum manner manner, const bool *tried);

// A schedule that passes.
struct detour {
  schedule moves;          // from the start; its owner frees them. Empty if there is none
  size_t parting;          // the index of the move at the fork
  uint64_t calls_followed; // see struct cause
};

// Takes the transition with this index, and goes on until all ranks have ended, or far beyond the length of the scene.
struct detour detour_take(struct fork *fork, uint32_t choice, enum manner manner);

#endif
