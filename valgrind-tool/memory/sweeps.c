#include "memory/sweeps.h"

#include "memory/access.h"
#include "rank/shadow.h"
#include "rank/tracked.h"
#include "snapshot/snapshots.h"

enum { DENSE_STRIDE = 64 }; // up to which the gaps are looked at too

static uint8_t stopping_bits(bool is_store) {
  return is_store ? (uint8_t)~SHADOW_IN_REGION : SHADOW_STOPS_LOAD | SHADOW_TRACK_LOAD;
}

static bool clear_dense(Addr start, size_t size, bool is_store) {
  if (shadow_find(start, stopping_bits(is_store), size) < size) return false;
  if (is_store) snapshots_edit((void *)start, size);
  return true;
}

// Each element is read as whole words, which its shadow has room for unless it is the last.
static bool clear_sparse(Addr start, size_t gap, const struct sweep *sweep) {
  typedef uint64_t word __attribute__((aligned(1)));
  uint64_t found = 0, own_bytes = UINT64_MAX >> 8 * (sizeof(word) - least(sweep->size, sizeof(word)));
  Addr last = start + (sweep->count - 1) * gap;
  for (size_t offset = 0; offset < sweep->size; offset += sizeof(word))
    for (Addr at = start; at < last; at += gap) found |= *(const word *)shadow_of(at + offset);
  if (found & own_bytes & stopping_bits(sweep->is_store) * EACH_BYTE) return false;
  for (Addr at = start; sweep->is_store && at < last; at += gap) snapshots_edit((void *)at, sweep->size);
  return clear_dense(last, sweep->size, sweep->is_store);
}

bool sweeps_clear(const struct sweep *sweep) {
  size_t gap = (size_t)(sweep->stride < 0 ? -sweep->stride : sweep->stride), reach = (sweep->count - 1) * gap;
  ASSERT(sweep->count && sweep->count <= UINT32_MAX && gap <= UINT32_MAX);
  Addr start = sweep->first - (sweep->stride < 0 ? reach : 0);
  size_t size = reach + sweep->size;
  if (access_room(start, size, sweep->is_store) < size || (sweep->is_store && snapshots_has_private(start, size)) ||
      (tracked_lazily && tracked_find(start, size) < size))
    return false;
  return gap <= DENSE_STRIDE ? clear_dense(start, size, sweep->is_store) : clear_sparse(start, gap, sweep);
}
