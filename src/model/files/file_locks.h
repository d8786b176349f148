// The locks of flock and fcntl. One that is held is an open use. An unlock leaves its rank's clock behind, and whoever
// later gets a lock that would have conflicted learns that.
#ifndef AISLINN_MODEL_FILES_FILE_LOCKS_H
#define AISLINN_MODEL_FILES_FILE_LOCKS_H

#include "model/state/state.h"
#include "protocol/files.h"

// All of these are for a rank whose call is a FILE_LOCK.

// Whether the call has to wait. Adds the ranks in its way to `holders`, unless that is NULL.
bool file_locks_must_wait(struct cursor *cursor, int rank, words *holders);

bool file_locks_is_choice(const struct cursor *cursor, int rank);
struct file_reply file_locks_answer(struct cursor *cursor, int rank);

// Drops the clocks of unlocks that no longer tell anything.
void file_locks_collect(struct cursor *cursor);

#endif
