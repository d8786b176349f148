// A rank's shadows are the local states that it would have, had it not yet done some of its loose services. Each must
// rest as the rank does, take the rank's other steps with the same effects, and be able to do each service that it
// lacks, in the same way. Those that have done the same become twins.
#ifndef AISLINN_MODEL_SERVICES_SHADOWS_H
#define AISLINN_MODEL_SERVICES_SHADOWS_H

#include "model/state/state.h"

// Each of the next two returns the stack of the message whose service is to blame for a difference, or NO_BLAME.
#define NO_BLAME UINT32_MAX

// For a rank that has come to a poll: has the shadows catch up in every way.
uint32_t shadows_serve(struct cursor *cursor, int rank);
// Gives the shadows the reply that has led the rank from this call along this step.
uint32_t shadows_follow(struct cursor *cursor, int rank, uint32_t call, uint32_t reply, struct step step);

// Before the rank begins a service, which no shadow has done.
void shadows_add_service(struct cursor *cursor, int rank, const struct service *service);
// Drops those that lack one of these services.
void shadows_settle(struct cursor *cursor, int rank, uint32_t services);

#endif
