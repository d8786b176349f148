#include "step/differences.h"

#include "protocol/threads.h"
#include "protocol/windows.h"
#include "rank/rank.h"
#include "snapshot/snapshots.h"
#include "step/output.h"
#include "step/scenes.h"
#include "step/stacks.h"

enum { MOST_RANGES = 4096, MOST_STACKS = 32 };

static uint64_t allocators[MOST_STACKS];
static size_t allocator_count, range_count;

static void note_block(const struct block *block) {
  if (!block || block->kind == BLOCK_FREED || allocator_count == MOST_STACKS) return;
  for (size_t i = 0; i < allocator_count; i++)
    if (allocators[i] == block->allocated_at) return;
  allocators[allocator_count++] = block->allocated_at;
}

// A block's header differs with its neighbours.
static void note(Addr start, size_t size) {
  if (is_between(start, HEAP_ZONE, HEAP_END)) {
    const struct block *block = heap_find(&rank->program_heap, start + size - 1);
    if (block && start + size > block_start(block)) note_block(block);
  } else if (!is_between(start, STATE_ZONE, HEAP_ZONE) && range_count++ < MOST_RANGES) {
    output_append(&(struct range){start, size}, sizeof(struct range));
  }
}

void differences_emit(uint32_t other) {
  allocator_count = range_count = 0;
  output_record(RECORD_SITE);
  output_field(&rank->known.clock, sizeof rank->known.clock);
  if (rank->running == NO_THREAD) {
    output_field(NULL, 0);
    output_field(NULL, 0);
  } else {
    scenes_add(true);
  }
  output_field(NULL, 0);
  snapshots_each_difference(other, note);
  for (size_t i = 0; i < allocator_count; i++) stacks_add_field(allocators[i]);
}
