// Calls on files, as the model sees them. The answer to one is a forced transition, so uses that conflict must be
// ordered: otherwise their outcome would depend on timing, which isn't explored.
//
// Uses become facts only once some schedule has shown that one rank changes what another uses (LESSON_SHARED_FILE).
// Programs that read common files and write their own pay nothing.
#ifndef AISLINN_MODEL_ORDER_FILE_USES_H
#define AISLINN_MODEL_ORDER_FILE_USES_H

#include "model/state/state.h"

// Who has used what, in any state.
struct file_users *file_users_new(void);
void file_users_free(struct file_users *users);

// Answers the rank's RECORD_FILE by adding to the cursor's reply. Gives up on the schedule if there is a conflict.
void file_uses_answer(struct cursor *cursor, int rank);

#endif
