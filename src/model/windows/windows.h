// The transitions of one-sided communication, for all ranks or for one.
#ifndef AISLINN_MODEL_WINDOWS_WINDOWS_H
#define AISLINN_MODEL_WINDOWS_WINDOWS_H

#include "model/state/state.h"

// Says whether there were any.
bool windows_take_forced(struct cursor *cursor);

void windows_offer(struct cursor *cursor, int rank, struct choices *choices);

// Removes what can't matter any more.
void windows_collect(struct cursor *cursor);

#endif
