#include "model/files.h"

struct files *files_new(void) {
  return NULL;
}

void files_free(struct files *files) {
  free(files);
}

void files_answer(struct model *model, int rank) {
  findings_undecided(model->findings, alloc_format("rank %d uses a file, which isn't supported", rank),
                     call_location(model, rank, "uses a file"));
  model->halted = true;
}
