// Puts, gets and atomic operations, from their issue until they take effect. One does so, as a whole, at any time after
// its epoch has opened at the target. That is forced unless the model has learnt that its order among other atomic
// operations matters.
#ifndef AISLINN_MODEL_WINDOWS_ACCESSES_H
#define AISLINN_MODEL_WINDOWS_ACCESSES_H

#include "model/state/state.h"

void accesses_issue(struct cursor *cursor, struct effect access);

// The index is among the rank's accesses.
bool accesses_enabled(const struct cursor *cursor, int rank, size_t index);
void accesses_take(struct cursor *cursor, int rank, size_t index);
void accesses_needs(const struct cursor *cursor, int rank, size_t index, struct closure *closure);

// Says whether there were any.
bool accesses_take_forced(struct cursor *cursor, int rank);

// For a rank that spins on its window: whatever may still write there.
void accesses_need_writers(const struct cursor *cursor, int rank, struct closure *closure);

// These are for incomplete requests. The first gives the index of its access.
size_t accesses_find(const struct cursor *cursor, int rank, const struct request *request);
enum readiness accesses_readiness(const struct cursor *cursor, const struct request *request);
void accesses_detach(struct cursor *cursor, int rank, const struct request *request);

// The rank learns that the access is complete at its origin.
void accesses_retire(struct cursor *cursor, int rank, const struct request *request);

#endif
