// A rank's handles of MPI files. What it has read or written through one is unsynced until it next syncs or closes
// that, and it sees through it only what it knew of at its last sync.
#ifndef AISLINN_MODEL_FILES_FILE_HANDLES_H
#define AISLINN_MODEL_FILES_FILE_HANDLES_H

#include "model/state/state.h"
#include "protocol/io.h"

static inline const struct io_head *io_head(const struct cursor *cursor, uint32_t record) {
  assert(record_kind(cursor->store, record) == RECORD_IO);
  return record_head(cursor->store, record);
}

// Applies an IO_SYNC or an IO_CLOSE.
void file_handles_sync(struct cursor *cursor, struct effect sync);

// What the rank knew at the last sync of its handle; `otherwise` if it has closed that.
uint32_t file_handles_clock(const struct cursor *cursor, int rank, uint64_t context, uint32_t otherwise);

#endif
