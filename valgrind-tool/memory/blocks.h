// The program's heap: malloc and its kin, with red zones, a quarantine for freed blocks, and a limit.
#ifndef AISLINN_TOOL_BLOCKS_H
#define AISLINN_TOOL_BLOCKS_H

#include "rank/heap.h"

void blocks_init(void);

// A zeroed block of the given kind, or NULL if no machine could serve the size.
struct block *blocks_allocate(size_t size, size_t alignment, enum block_kind kind);

// Puts it into the quarantine.
void blocks_retire(struct block *block);
void blocks_release(struct block *block); // a mapping, at once and without the quarantine

// Lets freed blocks be used again, so that they don't keep states apart.
void blocks_empty_quarantine(void);

// These set the guest's errno when they return 0.
Addr blocks_malloc(size_t size, size_t alignment);
Addr blocks_calloc(size_t count, size_t size);
Addr blocks_realloc(Addr address, size_t size);

void blocks_free(Addr address);
size_t blocks_usable_size(Addr address);

// Whether it lies beyond the filled start of a huge block, the end of which has never been written either.
bool blocks_may_be_unfilled(Addr address);

// Asserts the invariants of all three heaps, in a time that grows with their blocks.
void blocks_verify(void);

#endif
