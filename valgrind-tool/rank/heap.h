// An allocator whose memory depends on the live blocks alone, and not on how they came about: it takes the lowest
// address that fits, zeroes what is released, and indexes the blocks in a tree whose shape follows from their
// addresses.
#ifndef AISLINN_TOOL_HEAP_H
#define AISLINN_TOOL_HEAP_H

#include "base/base.h"

enum { HEAP_UNIT = 16 };

enum block_kind { BLOCK_LIVE, BLOCK_MAPPED, BLOCK_FREED, BLOCK_REACHED };

// A block's header is part of its red zone. Places and lengths count units, and place 0 means none.
struct block {
  uint32_t children[2];
  uint32_t length;              // with the header and the red zones
  uint32_t gap, widest;         // free units before it; the most before any block of its subtree
  uint32_t lead : 30, kind : 2; // units before the payload
  uint64_t size;
  uint64_t allocated_at, freed_at; // stacks
};

struct heap {
  Addr base;
  uint32_t root, top, limit; // the last block ends at `top`
  uint32_t red_zone;
  uint64_t guarded; // if not 0, the shadow forbids the red zones, and this many bytes at the start of each gap
  uint64_t stride;  // a power of two, to which the end of those bytes is rounded up
};

void heap_init(struct heap *heap, Addr start, Addr end, uint32_t red_zone, uint64_t guarded, uint64_t stride);

// The end of the blocks and of the guard after them, rounded up to the stride.
Addr heap_reach(const struct heap *heap);

// The payload is zeroed. Returns NULL if there is no room.
struct block *heap_allocate(struct heap *heap, size_t size, size_t alignment);
void heap_release(struct heap *heap, struct block *block);

// A block with room to grow. What it doesn't use of that counts as its red zone. It lies at least `offset` bytes into
// the heap.
struct block *heap_allocate_roomy(struct heap *heap, size_t size, size_t room, size_t alignment, uint64_t offset);
size_t heap_room(const struct heap *heap, const struct block *block);
void heap_resize(const struct heap *heap, struct block *block, size_t size);

// The block with this address in its payload, header or red zones; or NULL.
struct block *heap_find(const struct heap *heap, Addr address);

// The last block that begins at or before the address, and the first that begins after it.
struct block *heap_before(const struct heap *heap, Addr address);
struct block *heap_after(const struct heap *heap, Addr address);

// Asserts that the blocks and their gaps tile the heap, and that the index has its one shape.
void heap_verify(const struct heap *heap);

static inline Addr block_start(const struct block *block) {
  return (Addr)block + (Addr)block->lead * HEAP_UNIT;
}

static inline Addr block_end(const struct block *block) {
  return block_start(block) + block->size;
}

#endif
