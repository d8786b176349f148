// Ranks share their start. A local state is anonymous until its rank first uses who it is, or a rule in which platforms
// differ (rules_in_common). The worker is offered both with each step from such a state, and tells whether the step has
// left them alone. If so, that step is the same for every rank that gets the same reply.
//
// Calls on files still go through the model for each rank, so that their uses count and their replies may differ.
#ifndef AISLINN_RANKS_SHARING_H
#define AISLINN_RANKS_SHARING_H

#include "ranks/cache.h"

// Zeroed, it knows of no anonymous state.
struct sharing {
  ARRAY(bool) anonymous; // by local state
  struct reply reply;
};

void sharing_free(struct sharing *sharing);
void sharing_note_anonymous(struct sharing *sharing, uint32_t local);

static inline bool sharing_is_anonymous(const struct sharing *sharing, uint32_t local) {
  return local < sharing->anonymous.count && sharing->anonymous.items[local];
}

// Whether a step from this state may turn out to be shared.
static inline bool sharing_applies(const struct sharing *sharing, uint32_t local) {
  return local == BOOT_LOCAL || sharing_is_anonymous(sharing, local);
}

// For an anonymous state: the step as this rank takes it. Its reply begins with a struct offer.
struct origin sharing_own_step(struct sharing *sharing, struct intern *replies, struct step_request request);

// The name under which ranks share the step; it is never run. Only the ranks of one worker share, so that each worker
// has the states of its own, and all of them start side by side.
struct origin sharing_common_step(struct sharing *sharing, struct intern *replies, struct step_request request,
                                  uint32_t worker);

#endif
