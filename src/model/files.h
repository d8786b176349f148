// The file system as part of the state.
#ifndef AISLINN_MODEL_FILES_H
#define AISLINN_MODEL_FILES_H

#include "model/state.h"

// The tables behind model->files, which is an image (image.h) of what the ranks have changed.
struct files *files_new(void);
void files_free(struct files *files);

// Answers the rank's RECORD_FILE (protocol/files.h) by adding to model->reply. The answer is a forced transition, so
// uses that conflict must be ordered. If they aren't, this halts the model as undecided.
void files_answer(struct model *model, int rank);

#endif
