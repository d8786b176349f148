// The file system as part of the state.
#ifndef AISLINN_MODEL_FILES_H
#define AISLINN_MODEL_FILES_H

#include "model/state.h"

// The tables behind model->files, which is an id below 2^31, equal for equal file systems, and 0 at the start.
struct files *files_new(void);
void files_free(struct files *files);

// Answers the rank's RECORD_FILE (model->rank[rank].call) by adding to model->reply. The answer is a forced transition,
// so accesses that conflict must be ordered: keep them as FACT_FILE facts (order.h), and if one meets a fact that its
// rank doesn't know, call findings_undecided and set model->halted. LESSON_FILE (lessons.h) can spare the facts for
// reads of files that nobody writes.
void files_answer(struct model *model, int rank);

#endif
