#include "memory/blocks.h"

#include <errno.h>

#include "memory/access.h"
#include "memory/claims.h"
#include "rank/rank.h"
#include "rank/shadow.h"
#include "snapshot/snapshots.h"
#include "step/stacks.h"
#include "step/step.h"
#include "step/verdicts.h"
#include "world/fill.h"

#define DEFAULT_LIMIT (16 * GIGABYTE)
#define IMPOSSIBLE_SIZE (1UL << 46)

// Marks in a huge block or gap would cost as much memory as it has bytes, so only its start gets them.
enum { GUARDED_GAP = 1 << 20, GUARDED_FREED = 16 << 20 };
// Ranks whose heaps are about as large share their fences, so that a worker seldom has to move them.
enum { FENCE_STRIDE = 256 << 10 };
enum { ALWAYS_MOVED = 4096, SIZES_PER_DOUBLING_BITS = 3 };
enum { ARENAS = 64, NARROWEST_ARENA = 16 << 10, LARGEST_IN_ARENA = 1 << 20 };
enum { QUARANTINE_BLOCKS = 1024, QUARANTINE_BYTES = 4 << 20 };

static struct block **const quarantine = RANK_PART(PART_QUARANTINE);

void blocks_init(void) {
  size_t stride = rank_is_of_first_edition() ? 1 : FENCE_STRIDE;
  heap_init(&rank->program_heap, HEAP_ZONE, heap_ends.program, channel->redzone_size, GUARDED_GAP, stride);
  heap_init(&rank->library_heap, LIBRARY_ZONE, heap_ends.library, 0, 0, stride);
  heap_init(&rank->tool_heap, (Addr)RANK_PART(PART_HEAP), rank_tool_heap_end(), 0, 0, 1);
}

static void release_oldest(void) {
  struct block *block = quarantine[rank->quarantine_first];
  ASSERT(rank->quarantine_count && block->kind == BLOCK_FREED);
  EDIT(quarantine[rank->quarantine_first]) = NULL;
  rank->quarantine_first = --rank->quarantine_count ? (rank->quarantine_first + 1) % QUARANTINE_BLOCKS : 0;
  rank->quarantined_bytes -= block->size;
  heap_release(&rank->program_heap, block);
}

void blocks_empty_quarantine(void) {
  while (rank->quarantine_count) release_oldest();
}

static _Noreturn void report_limit(size_t size) {
  if (!channel->heap_size || rank->heap_bytes + size <= channel->heap_size)
    verdicts_undecided("asks for %lu bytes with %lu in use, and its heap can't grow that far: use a smaller input%s",
                       size, rank->heap_bytes, space_advice(channel->space_limit));
  verdicts_finding(FINDING_MEM_HEAP_LIMIT, "allocating %lu bytes with %lu in use exceeds the heap limit of %lu bytes",
                   size, rank->heap_bytes, channel->heap_size);
  verdicts_detail("size", size);
  verdicts_die();
}

static void check_limit(size_t size) {
  if (rank->heap_bytes + size > (channel->heap_size ? channel->heap_size : DEFAULT_LIMIT)) report_limit(size);
}

static void count(struct block *block) {
  block->allocated_at = stacks_remember();
  rank->heap_bytes += block->size;
  step_profile.allocations++;
  step_profile.allocated_bytes += block->size;
}

// Arenas lie in the upper half of the heap. Each class of sizes has its own, which holds sixteen such blocks.
static uint64_t arena_offset(size_t room) {
  if (!rank->arena || room > LARGEST_IN_ARENA) return 0;
  uint64_t width = NARROWEST_ARENA;
  while (width < 16 * room) width *= 4;
  return (heap_ends.program - HEAP_ZONE) / 2 + (ARENAS + rank->arena % ARENAS) * width;
}

static struct block *allocate(size_t size, size_t room, size_t alignment, enum block_kind kind) {
  if (most(size, alignment) >= IMPOSSIBLE_SIZE) return NULL;
  step_heed_interrupt();
  check_limit(size);
  struct block *block = heap_allocate_roomy(&rank->program_heap, size, room, alignment, arena_offset(room));
  if (!block) {
    blocks_empty_quarantine();
    block = heap_allocate_roomy(&rank->program_heap, size, room, alignment, 0);
  }
  if (!block) report_limit(size);
  block->kind = kind;
  rank->heap_blocks++;
  count(block);
  return block;
}

struct block *blocks_allocate(size_t size, size_t alignment, enum block_kind kind) {
  return allocate(size, size, alignment, kind);
}

void blocks_retire(struct block *block) {
  ASSERT(block->kind != BLOCK_FREED && rank->heap_blocks && rank->heap_bytes >= block->size);
  claims_check_loss(block_start(block), block->size, block);
  while (rank->quarantine_count == QUARANTINE_BLOCKS || rank->quarantined_bytes > QUARANTINE_BYTES) release_oldest();
  EDIT(*block).kind = BLOCK_FREED;
  block->freed_at = stacks_remember();
  snapshots_fill(block_start(block), 0, block->size);
  shadow_fill(block_start(block), least(block->size, GUARDED_FREED), SHADOW_FORBIDDEN);
  EDIT(quarantine[(rank->quarantine_first + rank->quarantine_count) % QUARANTINE_BLOCKS]) = block;
  rank->quarantine_count++;
  rank->quarantined_bytes += block->size;
  rank->heap_bytes -= block->size;
  rank->heap_blocks--;
}

void blocks_release(struct block *block) {
  ASSERT(block->kind == BLOCK_MAPPED);
  rank->heap_bytes -= block->size;
  rank->heap_blocks--;
  heap_release(&rank->program_heap, block);
}

static Addr payload_or_error(const struct block *block) {
  if (block) return block_start(block);
  EDIT(*(int *)(machine_thread_pointer() + guest.error_number)) = ENOMEM;
  return 0;
}

static Addr allocate_filled(size_t size, size_t room, size_t alignment) {
  const struct block *block = allocate(size, room, alignment, BLOCK_LIVE);
  if (block) snapshots_fill(block_start(block), fill_byte(), fill_length(size));
  return payload_or_error(block);
}

Addr blocks_malloc(size_t size, size_t alignment) {
  size_t power = HEAP_UNIT;
  while (power < least(alignment, IMPOSSIBLE_SIZE)) power *= 2;
  return allocate_filled(size, size, power);
}

Addr blocks_calloc(size_t count, size_t size) {
  size_t total;
  return payload_or_error(__builtin_mul_overflow(count, size, &total) ? NULL
                                                                      : blocks_allocate(total, HEAP_UNIT, BLOCK_LIVE));
}

static struct block *block_to_free(Addr address, const char *function) {
  struct block *block = heap_find(&rank->program_heap, address);
  bool exact = block && block_start(block) == address;
  if (exact && block->kind == BLOCK_LIVE) return block;
  if (exact && block->kind == BLOCK_FREED)
    verdicts_finding(FINDING_MEM_INVALID_FREE, "%s of a block of %lu byte%s that was freed already", function,
                     block->size, plural(block->size));
  else
    verdicts_finding(FINDING_MEM_INVALID_FREE, "%s of an address at which no block from malloc begins: it is %s",
                     function, access_describe(address));
  verdicts_detail("address", address);
  if (block) verdicts_block(block);
  verdicts_die();
}

void blocks_free(Addr address) {
  if (address) blocks_retire(block_to_free(address, "free"));
}

// A block moves, so that a stale pointer to it is found on every run. But if a large one moved for every element, the
// time would be quadratic. So realloc gives it up to an eighth more room, and it stays while it would get the same.
static size_t room_for(size_t size) {
  if (size <= ALWAYS_MOVED || size >= IMPOSSIBLE_SIZE || rank_is_of_first_edition()) return size;
  return round_up(size, 1UL << (63 - __builtin_clzl(size - 1) - SIZES_PER_DOUBLING_BITS));
}

// One that fills its room may come from malloc, and so moves too.
static bool can_stay(const struct block *block, size_t size) {
  size_t room = room_for(block->size);
  return room_for(size) == room && room - block->size >= HEAP_UNIT && heap_room(&rank->program_heap, block) >= room;
}

static Addr resize(struct block *block, size_t size) {
  size_t old_size = block->size;
  claims_check_loss(block_start(block), old_size, block);
  rank->heap_bytes -= old_size;
  check_limit(size);
  heap_resize(&rank->program_heap, block, size);
  if (old_size < fill_length(size))
    snapshots_fill(block_start(block) + old_size, fill_byte(), fill_length(size) - old_size);
  count(block);
  return block_start(block);
}

Addr blocks_realloc(Addr address, size_t size) {
  if (!address) return blocks_malloc(size, HEAP_UNIT);
  struct block *old = block_to_free(address, "realloc");
  if (can_stay(old, size)) return resize(old, size);
  size_t old_size = old->size;
  rank->heap_bytes -= old_size;
  Addr moved = size ? allocate_filled(size, room_for(size), HEAP_UNIT) : 0;
  rank->heap_bytes += old_size;
  if (moved) snapshots_copy(moved, address, least(size, old_size));
  if (moved || !size) blocks_retire(old);
  return moved;
}

size_t blocks_usable_size(Addr address) {
  const struct block *block = heap_find(&rank->program_heap, address);
  return block && block->kind == BLOCK_LIVE ? block->size : 0;
}

bool blocks_may_be_unfilled(Addr address) {
  const struct block *block = heap_find(&rank->program_heap, address);
  if (!block) return false;
  Addr filled_end = block_start(block) + fill_length(block->size);
  return is_between(address, filled_end, block_end(block)) &&
         bytes_all((const void *)(filled_end - HEAP_UNIT), fill_byte(), HEAP_UNIT);
}

void blocks_verify(void) {
  const struct heap *heap = &rank->program_heap;
  heap_verify(heap);
  heap_verify(&rank->library_heap);
  heap_verify(&rank->tool_heap);
  uint64_t counts[2] = {0}, bytes[2] = {0}; // of the others, and of the freed
  for (const struct block *block = heap_after(heap, 0); block; block = heap_after(heap, (Addr)block)) {
    counts[block->kind == BLOCK_FREED]++;
    bytes[block->kind == BLOCK_FREED] += block->size;
  }
  ASSERT(counts[false] == rank->heap_blocks && bytes[false] == rank->heap_bytes);
  ASSERT(counts[true] == rank->quarantine_count && bytes[true] == rank->quarantined_bytes);
}
