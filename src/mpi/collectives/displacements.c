#include "mpi/collectives/displacements.h"

#include "mpi/calls/edition.h"
#include "mpi/calls/report.h"

#define NOWHERE UINTPTR_MAX

// The block of the heap that holds a byte; 0 for other memory of the program.
static uintptr_t home_of(uintptr_t address) {
  struct guest_verdict verdict = {0};
  return guest_check((const void *)address, 1, false, &verdict) ? verdict.block : NOWHERE;
}

// A buffer argument may itself point before its memory, so that only the displacements lead into it. So the argument's
// own home counts only for the blocks below it. One that begins just where a heap block does was surely meant to.
void displacements_check(struct blocks blocks, bool store) {
  if (!blocks.displaced || !blocks.base || !edition_checks_displacements()) return;
  uintptr_t base = (uintptr_t)blocks.base, base_home = home_of(base), common = NOWHERE;
  for (const struct buffer *block = blocks.items; block < blocks.items + blocks.count; block++) {
    if (!block->count || !block->type->size || block->type->anchored) continue;
    uintptr_t first = buffer_bounds(block).first, home = home_of(first);
    uintptr_t expected = first < base && base_home != NOWHERE ? base_home : common;
    if (home == NOWHERE || (home == first && home != base_home)) continue;
    if (expected != NOWHERE && home != expected)
      report_fatal(store ? FINDING_BAD_RECEIVE_BUFFER : FINDING_BAD_SEND_BUFFER,
                   "a displacement of %" PRIdPTR " bytes leads from %s into another object",
                   (intptr_t)((uintptr_t)block->address - base), block->name);
    common = home;
  }
}
