#include "mpi/communicators/context.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "mpi/calls/entry.h"

uint64_t context_derive(uint64_t context, uint64_t value) {
  return XXH64(&value, sizeof value, context) | 1;
}

uint64_t context_derive_from_text(uint64_t context, const char *text) {
  return XXH64(text, strlen(text), context) | 1;
}

// A tree that branches on the key's bits, from the highest.
static struct tally {
  struct tally *children[2];
  uint64_t key, count;
} * tallies;

uint64_t context_tally(uint64_t key) {
  struct tally **link = &tallies;
  for (uint64_t bits = key; *link && (*link)->key != key; bits <<= 1) link = &(*link)->children[bits >> 63];
  if (!*link) {
    *link = allocate(1, sizeof **link);
    (*link)->key = key;
  }
  return (*link)->count++;
}
