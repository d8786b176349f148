// A *service* is what a polling rank does about one message: a probe finds it, the rank receives it, perhaps answers,
// and goes back to its polls. Ranks that serve each other would multiply the orders of that, and the sets done so far.
//
// So a large search takes a service at once and alone, and assumes that any later time would have done as well. The
// service is then *loose*: what it sends knows of it, but its own rank doesn't, until that learns of it from others.
// Meanwhile the rank's shadows (shadows.h) watch the assumption. If it fails, messages from that place in the code get
// no such service any more, and the search starts again. docs/semantics.md has the argument.
#ifndef AISLINN_MODEL_SERVICES_SERVICES_H
#define AISLINN_MODEL_SERVICES_SERVICES_H

#include "model/state/state.h"

// After offers_list: an answer that the search may take alone, with TRANSITION_SERVES; or NULL.
struct transition *services_find(struct cursor *cursor, const struct choices *choices);

// Before such an answer, and the nos that lead to it.
void services_begin(struct cursor *cursor, const struct transition *answer);

// For each step of a model that `serves`.
void services_watch(struct cursor *cursor, struct taken_step taken);

#endif
