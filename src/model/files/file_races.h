// What a conflict on a file means: see "Files" in docs/semantics.md.
#ifndef AISLINN_MODEL_FILES_FILE_RACES_H
#define AISLINN_MODEL_FILES_FILE_RACES_H

#include "model/order/conflicts.h"

struct file_knowledge {
  uint32_t clock;       // when the use began
  uint32_t sync_clock;  // at the last sync of its handle; for a plain file, the same
  uint64_t size;        // that the file has at least, on every schedule
  bool changes_nothing; // the call has left all files as they were
};

void file_races_check(struct cursor *cursor, struct traced_use use, struct file_knowledge known);

// The order of the two matters, and is to be explored.
void file_races_contend(struct cursor *cursor, const struct conflict *conflict);

#endif
