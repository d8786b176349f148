// What it means that nothing orders two uses of a rank's windows: nothing, a choice, or a finding.
#ifndef AISLINN_MODEL_CONFLICTS_H
#define AISLINN_MODEL_CONFLICTS_H

#include "model/uses.h"

void conflicts_judge(struct model *model, struct rival later, struct rival earlier);

// Raises a finding at two calls. Returns it if the caller is to give it a message.
struct finding *conflicts_admit(struct model *model, enum finding_kind kind, struct location first,
                                struct location second);

#endif
