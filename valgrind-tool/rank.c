#include "rank.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include "blocks.h"
#include "core.h"
#include "descriptors.h"
#include "frames.h"
#include "shadow.h"
#include "snapshots.h"
#include "verdicts.h"

enum { WATCHED_BYTES = 256 << 10, MOST_SEGMENTS = 1024 };

struct guest_places guest;
bool booted;

void rank_init(void) {
  base_reserve(STATE_ZONE, DLOPEN_ZONE - STATE_ZONE);
  VG_(am_notify_client_mmap)(LIBRARY_ZONE, DLOPEN_ZONE - LIBRARY_ZONE, PROT_READ | PROT_WRITE, MAP_ANONYMOUS, -1, 0);
}

// Writes that nobody marks would most likely be in these places.
static void watch_likely_places(void) {
  static Addr starts[MOST_SEGMENTS];
  int count = VG_(am_get_segment_starts)(SkFileC, starts, MOST_SEGMENTS);
  for (int i = 0; i < count; i++) {
    const NSegment *segment = VG_(am_find_nsegment)(starts[i]);
    if (segment->hasW) snapshots_watch(segment->start, segment->end + 1 - segment->start);
  }
  const Addr others[] = {LIBRARY_ZONE, HEAP_ZONE, frames_top() - WATCHED_BYTES};
  for (size_t i = 0; i < COUNT(others); i++) {
    snapshots_watch(others[i], WATCHED_BYTES);
    snapshots_watch((Addr)shadow_of(others[i]), WATCHED_BYTES);
  }
  for (int part = 0; part <= PART_HEAP; part++) snapshots_watch((Addr)RANK_PART(part), WATCHED_BYTES / 8);
}

void rank_boot(const struct guest_places *places) {
  guest = *places;
  *guest.rules = channel->rules;
  frames_boot();
  descriptors_boot();
  rank->file_mask = S_IWGRP | S_IWOTH;
  booted = true;
  snapshots_boot();
  snapshots_edit(rank, sizeof *rank);
  if (channel->self_check) watch_likely_places();
}

void *rank_allocate(size_t size) {
  struct block *block = heap_allocate(&rank->tool_heap, size, HEAP_UNIT);
  if (!block) verdicts_undecided("has more pending buffers and open files than can be kept");
  return snapshots_edit((void *)block_start(block), size);
}

void rank_free(void *block) {
  if (block) heap_release(&rank->tool_heap, heap_find(&rank->tool_heap, (Addr)block));
}

char *rank_copy_text(const char *text) {
  return VG_(strcpy)(rank_allocate(VG_(strlen)(text) + 1), text);
}
