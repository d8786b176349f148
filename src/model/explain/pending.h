// The findings for what is still pending when all ranks have ended.
#ifndef AISLINN_MODEL_EXPLAIN_PENDING_H
#define AISLINN_MODEL_EXPLAIN_PENDING_H

#include "model/state/state.h"

void pending_raise(struct cursor *cursor);

#endif
