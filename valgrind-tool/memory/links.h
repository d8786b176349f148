// Finds the words through which the program can reach a heap block.
#ifndef AISLINN_TOOL_LINKS_H
#define AISLINN_TOOL_LINKS_H

#include "protocol/buffers.h"
#include "rank/heap.h"

// They stay valid until the next search.
struct links {
  const struct link *items; // nearest first
  size_t count;
};

// `buffer` is an address in the block.
struct links links_find(const struct block *block, Addr buffer);

#endif
