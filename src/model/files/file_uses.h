// Carries out a call on the file system, and turns what it has used into uses that are judged and remembered.
#ifndef AISLINN_MODEL_FILES_FILE_USES_H
#define AISLINN_MODEL_FILES_FILE_USES_H

#include "files/answer.h"
#include "model/state/state.h"

// For a RECORD_FILE or a RECORD_IO, of which its rank knew `clock` when it began. Adds to `open` the uses that last
// until the rank hears of its end. The answer is valid until the next.
const struct file_answer *file_uses_perform(struct cursor *cursor, struct effect call, uint32_t clock, words *open);

// Whether the call would now create a name, or find one missing. It has no effect.
bool file_uses_finds_name_free(struct cursor *cursor, int rank, uint32_t record);

// Says in the trace that the call has come before others that it competes with.
void file_uses_narrate(struct cursor *cursor, struct effect call, const char *deed);

#endif
