#include "memory/kept.h"

#include "rank/rank.h"
#include "snapshot/snapshots.h"
#include "step/verdicts.h"

void *kept_allocate(size_t size) {
  struct block *block = heap_allocate(&rank->tool_heap, size, HEAP_UNIT);
  if (!block) verdicts_undecided("has more pending buffers and open files than can be kept");
  return snapshots_edit((void *)block_start(block), size);
}

void kept_free(void *block) {
  if (!block) return;
  struct block *found = heap_find(&rank->tool_heap, (Addr)block);
  ASSERT(found && block_start(found) == (Addr)block);
  heap_release(&rank->tool_heap, found);
}

char *kept_copy_text(const char *text) {
  return VG_(strcpy)(kept_allocate(VG_(strlen)(text) + 1), text);
}
