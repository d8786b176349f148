#include "memory/sweeps.h"

#include "memory/access.h"
#include "rank/shadow.h"
#include "rank/tracked.h"
#include "snapshot/snapshots.h"

enum { DENSE_STRIDE = 64 }; // up to which the gaps are looked at too

static bool clear_range(Addr start, size_t size, bool is_store) {
  uint8_t bits = is_store ? (uint8_t)~SHADOW_IN_REGION : SHADOW_STOPS_LOAD | SHADOW_TRACK_LOAD;
  if (shadow_find(start, bits, size) < size || (tracked_lazily && tracked_find(start, size) < size)) return false;
  if (!is_store) return true;
  if (snapshots_has_private(start, size)) return false;
  snapshots_edit((void *)start, size);
  return true;
}

bool sweeps_clear(const struct sweep *sweep) {
  size_t gap = (size_t)(sweep->stride < 0 ? -sweep->stride : sweep->stride), reach = (sweep->count - 1) * gap;
  ASSERT(sweep->count && sweep->count <= UINT32_MAX && gap <= UINT32_MAX);
  Addr start = sweep->first - (sweep->stride < 0 ? reach : 0);
  size_t size = reach + sweep->size;
  if (access_room(start, size, sweep->is_store) < size) return false;
  if (gap <= DENSE_STRIDE) return clear_range(start, size, sweep->is_store);
  for (size_t offset = 0; offset <= reach; offset += gap)
    if (!clear_range(start + offset, sweep->size, sweep->is_store)) return false;
  return true;
}
