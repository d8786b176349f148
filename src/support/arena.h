// Memory that is handed out in pieces, which never move, and is freed as a whole.
#ifndef AISLINN_SUPPORT_ARENA_H
#define AISLINN_SUPPORT_ARENA_H

#include <stdbool.h>
#include <sys/types.h>

#include "support/array.h"

struct arena_chunk {
  char *bytes;
  size_t size;
  bool mapped;
};

// A zeroed arena is empty. One that `spills` keeps all but its first and its newest chunks in a temporary file, from
// which the kernel brings back what is read: a long run rarely needs an old message again.
struct arena {
  ARRAY(struct arena_chunk) chunks;
  size_t left, total; // bytes in the newest chunk, and in all
  bool spills;
  FILE *file;
  off_t file_size;
};

void *arena_take(struct arena *arena, size_t size); // aligned to 8
void arena_free(struct arena *arena);

#endif
