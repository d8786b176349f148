// Where a rank goes if its polls keep saying no. Steps are only peeked at: nothing is applied.
#ifndef AISLINN_MODEL_LAPS_H
#define AISLINN_MODEL_LAPS_H

#include "model/state.h"

struct laps *laps_new(struct model *model);
void laps_free(struct laps *laps);

// The step that a poll in this local state takes when it says no.
struct step laps_peek(struct model *model, int rank, uint32_t local);

// Whether the rank comes back to its local state, with nothing sent or received on the way.
bool laps_is_cyclic(struct model *model, int rank);

// A rank is parked if it would go round a cycle of polls in which nobody can notice it. Its nos can then be put off
// until a yes follows, so it acts as if it waited in all those polls at once. Returns their calls, beginning with the
// present one and as they come after each no; none if the rank isn't parked.
struct word_list laps_parked_calls(struct model *model, int rank);

#endif
