// The requests of synchronisation calls on windows: when they may return, and what they complete as they do.
#ifndef AISLINN_MODEL_CLOSING_H
#define AISLINN_MODEL_CLOSING_H

#include "model/state.h"

enum readiness closing_readiness(const struct model *model, int rank, const struct entry *request);
void closing_retire(struct model *model, int rank, const struct entry *request);
void closing_need_completion(const struct model *model, int rank, const struct entry *request, struct closure *closure);
const char *closing_partners(struct model *model, int rank, const struct entry *request, words *ranks);

#endif
