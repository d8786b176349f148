// Hands states that are still to be expanded to another explorer. A job is the moves that lead to its state, as far as
// the receiver hasn't had them. That makes them again, and takes the job only if it comes to states of the same names;
// otherwise the job goes back.
#ifndef AISLINN_EXPLORERS_STATES_JOBS_H
#define AISLINN_EXPLORERS_STATES_JOBS_H

#include "explorers/states/claims.h"

// A graph whose states have names and numbers.
struct atlas {
  const struct graph *graph;
  enum packed kind;
  const words *numbers; // NULL if they are the states themselves
  struct name (*name)(const void *context, uint32_t state);
  const void *context;
};

#define UNREACHED UINT32_MAX

// The second returns the state in its own graph, or UNREACHED.
void jobs_pack_way(const struct atlas *atlas, struct packer *packer, uint32_t state);
uint32_t jobs_follow_way(struct claims *claims, struct unpacker *letter);

// Takes so many states from the strategy.
void jobs_give(struct claims *claims, uint32_t count, struct packer *packer);
void jobs_take(struct claims *claims, uint32_t from, struct unpacker *letter);

// For a PEER_REFUSAL, which has one.
void jobs_take_back(struct claims *claims, struct unpacker *letter);

#endif
