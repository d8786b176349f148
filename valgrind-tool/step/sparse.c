#include "step/sparse.h"

#include "protocol/windows.h"
#include "snapshot/snapshots.h"
#include "step/output.h"

enum { PIECE = 16 << 10 };

static bool is_zero(Addr start, size_t size) {
  return snapshots_find_bits(start, UINT8_MAX, size) == size;
}

// The first run of pieces that aren't zero. It is empty, and at the end, if there is none.
static struct range next_stretch(Addr start, Addr end) {
  while (start < end && is_zero(start, least(PIECE, end - start))) start += least(PIECE, end - start);
  Addr stop = start;
  while (stop < end && !is_zero(stop, least(PIECE, end - stop))) stop += least(PIECE, end - stop);
  return (struct range){start, stop - start};
}

void sparse_add_fields(Addr start, size_t size) {
  struct range stretch;
  output_field(NULL, 0);
  for (Addr at = start; (stretch = next_stretch(at, start + size)).size; at = range_end(stretch))
    output_append(&stretch, sizeof stretch);
  output_field(NULL, 0);
  for (Addr at = start; (stretch = next_stretch(at, start + size)).size; at = range_end(stretch))
    output_append((const void *)stretch.address, stretch.size);
}
