// What a step of a service does, apart from where in the code it does so, which slots it uses and which bytes it
// sends. A service that does the same in two local states can get the same replies in both.
#ifndef AISLINN_MODEL_SERVICES_ROUTINES_H
#define AISLINN_MODEL_SERVICES_ROUTINES_H

#include "model/state/state.h"

// A list without ids that is equal for steps that do the same; or 0 if a service must not do that. It may send and
// receive, and wait for all of some of its own operations, until it polls with none left. `slots` are those of its
// operations that are under way, and are brought up to date.
uint32_t routines_describe(const struct cursor *cursor, struct step step, words *slots);

// Whether the send has a slot that is the same in every order. A service never waits for that, and may leave it behind.
bool routines_leave(const struct cursor *cursor, uint32_t send);

#endif
