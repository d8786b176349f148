// The finding for a disagreement in a collective, with each side as the user wrote it.
#ifndef AISLINN_MODEL_MISMATCH_H
#define AISLINN_MODEL_MISMATCH_H

#include "model/agreement.h"

void mismatch_raise(struct model *model, const member_list *members, const struct disagreement *disagreement);

#endif
