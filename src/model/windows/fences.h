// Fences, which are joins on the window's context (protocol/windows.h).
#ifndef AISLINN_MODEL_WINDOWS_FENCES_H
#define AISLINN_MODEL_WINDOWS_FENCES_H

#include "model/state/state.h"

// When all have joined a collective, which may be a fence. `clock` is what they knew.
void fences_close(struct cursor *cursor, int rank, const struct join *join, uint32_t clock);

// The rank's latest fence that opens an epoch and that not all have joined, or NULL.
const struct join *fences_opening(const struct cursor *cursor, int rank, uint64_t window);

// The epoch at the target that the origin's accesses since its last fence belong to. Its record is 0 while they must
// wait.
struct epoch fences_epoch_at(const struct cursor *cursor, int origin, uint64_t window, int target);

// Whether the rank can't access the window again before all others have completed their accesses to it.
bool fences_is_closing(const struct cursor *cursor, int rank, uint64_t window);

#endif
