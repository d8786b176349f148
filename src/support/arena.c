#include "support/arena.h"

#include <fcntl.h>
#include <sys/mman.h>

enum { SMALLEST_CHUNK = 1 << 16, LARGEST_CHUNK = 1 << 23, SPILL_AFTER = 1 << 21, SPILLED_SHARES = 32 };

// NULL if the disk has no room, and then the chunk has to stay in memory.
static char *map_chunk(struct arena *arena, size_t size) {
  if (!arena->file) arena->file = tmpfile();
  if (!arena->file || posix_fallocate(fileno(arena->file), arena->file_size, (off_t)size)) return NULL;
  char *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(arena->file), arena->file_size);
  if (bytes == MAP_FAILED) return NULL;
  arena->file_size += (off_t)size;
  array_each(chunk, &arena->chunks) {
    if (chunk->mapped) madvise(chunk->bytes, chunk->size, MADV_DONTNEED);
  }
  return bytes;
}

static void add_chunk(struct arena *arena, size_t least) {
  bool spills = arena->spills && arena->total >= SPILL_AFTER;
  size_t size = spills ? SPILL_AFTER + arena->total / SPILLED_SHARES : arena->total;
  if (size > LARGEST_CHUNK) size = LARGEST_CHUNK;
  size = ((size < least ? least : size) + SMALLEST_CHUNK - 1) / SMALLEST_CHUNK * SMALLEST_CHUNK;
  char *mapped = spills ? map_chunk(arena, size) : NULL;
  array_push(&arena->chunks, {mapped ? mapped : alloc_resize(NULL, size, 1), size, mapped != NULL});
  arena->left = size;
  arena->total += size;
}

void *arena_take(struct arena *arena, size_t size) {
  size = size ? (size + 7) & ~(size_t)7 : 8;
  if (size > arena->left) add_chunk(arena, size);
  const struct arena_chunk *chunk = &arena->chunks.items[arena->chunks.count - 1];
  char *piece = chunk->bytes + chunk->size - arena->left;
  arena->left -= size;
  return piece;
}

void arena_free(struct arena *arena) {
  array_each(chunk, &arena->chunks) {
    if (chunk->mapped)
      munmap(chunk->bytes, chunk->size);
    else
      free(chunk->bytes);
  }
  free(arena->chunks.items);
  if (arena->file) fclose(arena->file);
}
