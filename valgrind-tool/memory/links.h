// Finds the words through which the program can reach a heap block.
#ifndef AISLINN_TOOL_LINKS_H
#define AISLINN_TOOL_LINKS_H

#include "rank/heap.h"

// Adds a field with a struct link (buffers.h) for each, nearest first. `buffer` is an address in the block.
void links_add_field(const struct block *block, Addr buffer);

#endif
