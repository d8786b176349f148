// Runs each edge of a family on its twins, and parts those that differ.
#ifndef AISLINN_MODEL_TWINS_COMPARING_H
#define AISLINN_MODEL_TWINS_COMPARING_H

#include "model/twins/families.h"

// Runs all that a new edge calls for: it on the twins of its start, and all edges on those that come of that, or of
// `arrival`. Returns the place to blame, after taking the new twins back; or END.
uint32_t comparing_settle(const struct cursor *cursor, struct step_request request, uint32_t edge, struct twin arrival);

// Runs the variations that are due.
void comparing_variations(const struct cursor *cursor);

void comparing_ask_for_more(struct twins *twins, uint32_t place);

// Likewise, and the search starts again; unless the place is END.
void comparing_part(struct twins *twins, uint32_t culprit);

// Adds a twin that has been compared on all edges so far.
void comparing_trust(struct twins *twins, struct twin twin);

#endif
