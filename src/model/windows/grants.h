// When an access epoch opens at its target. A lock is granted once no other stands against it, and a start once its
// target has posted. These are the only transitions of epochs: the calls that close one do so as they return.
#ifndef AISLINN_MODEL_WINDOWS_GRANTS_H
#define AISLINN_MODEL_WINDOWS_GRANTS_H

#include "model/windows/heads.h"

// The index is among the rank's epochs.
bool grants_enabled(const struct cursor *cursor, int rank, size_t index);
void grants_take(struct cursor *cursor, int rank, size_t index);
void grants_needs(const struct cursor *cursor, int rank, size_t index, struct closure *closure);

// A grant is forced unless the model has learnt that the lock is contended. Says whether there were any.
bool grants_take_forced(struct cursor *cursor, int rank);

// Whether the access's epoch has opened at its target. If so, sets `clock` to what that teaches.
bool grants_are_open(const struct cursor *cursor, int rank, const struct access_head *access, uint32_t *clock);
void grants_need_opening(const struct cursor *cursor, int rank, const struct access_head *access,
                         struct closure *closure);

// Adds the ranks that the epoch's opening waits for, and returns what for; NULL if it is open.
const char *grants_partners(struct cursor *cursor, int rank, uint64_t window, int target, words *ranks);

#endif
