#include "rank/tracked.h"

#include "amd64/machine.h"
#include "rank/shadow.h"
#include "snapshot/snapshots.h"

enum { CHUNK = 1 << CHUNK_BITS, MARKS = SHADOW_TRACKED | SHADOW_IN_REGION, LARGE = 1 << 20 };

bool tracked_lazily;

static bool is_pending(Addr address) {
  return tracked_lazily && address < SHADOW_ZONE && tracked_pending[address >> CHUNK_BITS];
}

static Addr piece_end(Addr start, Addr end) {
  return least(end, (start | (CHUNK - 1)) + 1);
}

void tracked_add(Addr start, size_t size) {
  if (size < LARGE) {
    shadow_change(start, size, 0, MARKS);
    return;
  }
  Addr first = round_up(start, CHUNK), last = (start + size) & -CHUNK;
  tracked_lazily = true;
  shadow_expect_change(start, size);
  shadow_change(start, first + WIDEST_ACCESS - start, 0, MARKS);
  shadow_change(last, start + size - last, 0, MARKS);
  snapshots_fill((Addr)&tracked_pending[first >> CHUNK_BITS], true, (last - first) >> CHUNK_BITS);
}

// Other regions in the range have to be added again. A pending chunk that it covers only in part belongs to one.
void tracked_remove(Addr start, size_t size) {
  for (Addr end = start + size, next; start < end; start = next) {
    next = piece_end(start, end);
    if (next - start == CHUNK && is_pending(start)) EDIT(tracked_pending[start >> CHUNK_BITS]) = false;
    size_t length = next - start;
    if (shadow_find(start, MARKS, length) < length) shadow_change(start, length, MARKS, 0);
  }
}

void tracked_settle(Addr start, size_t size) {
  for (Addr chunk = start & -CHUNK; tracked_lazily && chunk < start + size; chunk += CHUNK) {
    if (!is_pending(chunk)) continue;
    EDIT(tracked_pending[chunk >> CHUNK_BITS]) = false;
    shadow_change(chunk, CHUNK + (is_pending(chunk + CHUNK) ? WIDEST_ACCESS : 0), 0, MARKS);
  }
}

size_t tracked_find(Addr start, size_t size) {
  for (Addr at = start, end = start + size, next; at < end; at = next) {
    next = piece_end(at, end);
    size_t offset = is_pending(at) ? 0 : shadow_find(at, SHADOW_IN_REGION, next - at);
    if (offset < next - at) return at + offset - start;
  }
  return size;
}
