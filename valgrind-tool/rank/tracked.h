// The marks of tracked bytes in the shadow. Those of a large range would take as much memory as it has bytes, so its
// whole chunks are only noted as *pending*. Translated code takes the slow way into such a chunk, which then gets its
// marks. The first bytes of a chunk have theirs as soon as an access that begins before it could reach them.
#ifndef AISLINN_TOOL_TRACKED_H
#define AISLINN_TOOL_TRACKED_H

#include "rank/rank.h"

enum { CHUNK_BITS = 16 };

// By chunk.
static uint8_t *const tracked_pending = RANK_PART(PART_PENDING_CHUNKS);

// Whether any rank in this worker has had a pending chunk. Until then translated code doesn't look.
extern bool tracked_lazily;

void tracked_add(Addr start, size_t size);
void tracked_remove(Addr start, size_t size);

// Gives the pending chunks that the range touches their marks.
void tracked_settle(Addr start, size_t size);

// The offset of the first tracked byte, or `size`.
size_t tracked_find(Addr start, size_t size);

#endif
