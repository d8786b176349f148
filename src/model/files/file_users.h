// Who has used what on the file system, in any state. Uses become facts only once some schedule has shown that one rank
// changes what another uses (LESSON_SHARED_FILE), so programs that read common files and write their own pay nothing.
#ifndef AISLINN_MODEL_FILES_FILE_USERS_H
#define AISLINN_MODEL_FILES_FILE_USERS_H

#include "files/answer.h"
#include "model/state/state.h"

struct file_users *file_users_new(void);
void file_users_free(struct file_users *users);

void file_users_note(struct cursor *cursor, int rank, const struct file_use *use);

#endif
