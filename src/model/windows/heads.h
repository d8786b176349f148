// The records of windows, as entries name them.
#ifndef AISLINN_MODEL_WINDOWS_HEADS_H
#define AISLINN_MODEL_WINDOWS_HEADS_H

#include "model/state/state.h"
#include "protocol/windows.h"

static inline const struct access_head *access_head(const struct cursor *cursor, uint32_t record) {
  return record_head(cursor->store, record);
}

static inline const struct epoch_head *epoch_head(const struct cursor *cursor, uint32_t record) {
  return record_head(cursor->store, record);
}

static inline const struct region_head *region_head(const struct cursor *cursor, uint32_t record) {
  return record_head(cursor->store, record);
}

static inline struct word_list epoch_peers(const struct cursor *cursor, uint32_t record) {
  return record_words(cursor->store, record, 1);
}

_Static_assert(!offsetof(struct join_head, context) && !offsetof(struct epoch_head, window) &&
                   !offsetof(struct access_head, window) && !offsetof(struct region_head, window),
               "these heads begin with their window");

// Of a fence's join, an epoch, an access or a region.
static inline uint64_t window_of(const struct cursor *cursor, uint32_t record) {
  return *(const uint64_t *)record_head(cursor->store, record);
}

#endif
