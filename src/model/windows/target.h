// What an access does at its target when it takes effect, and what can be wrong with it there.
#ifndef AISLINN_MODEL_WINDOWS_TARGET_H
#define AISLINN_MODEL_WINDOWS_TARGET_H

#include "model/state/state.h"

// The caller takes the access out of the origin's list.
void target_apply(struct cursor *cursor, int origin, const struct access *access);

#endif
