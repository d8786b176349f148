// A rank's system call on a file. Its answer is forced, unless it waits for a lock, or its order with another rank's
// call has been found to matter: then it is a choice.
#ifndef AISLINN_MODEL_FILES_FILE_CALLS_H
#define AISLINN_MODEL_FILES_FILE_CALLS_H

#include "model/state/state.h"

// Adds the ranks in its way to `holders`, unless that is NULL.
bool file_calls_must_wait(struct cursor *cursor, int rank, words *holders);

bool file_calls_is_forced(struct cursor *cursor, int rank);

// Adds to the cursor's reply.
void file_calls_answer(struct cursor *cursor, int rank);

#endif
