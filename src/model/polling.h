// Polls that say no. A run of them that leads back to the same local state is a cycle, which the search handles like
// any other. Those that keep changing the state are bounded while anything else can happen.
#ifndef AISLINN_MODEL_POLLING_H
#define AISLINN_MODEL_POLLING_H

#include "model/state.h"

// For a rank whose call may say no: offers that, unless the bound cuts it.
void polling_offer(struct model *model, int rank, struct choices *choices);

// After all offers: lets the polls that were cut go on, if nothing else can happen.
void polling_close_offers(struct model *model, struct choices *choices);

void polling_say_no(struct model *model, const struct transition *no);
void polling_make_detour(struct model *model, const struct transition *answer);
void polling_idle(struct model *model);

#endif
