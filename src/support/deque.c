#include "support/deque.h"

// It leaves half as much again free, so that the move is paid for before the next is due.
void *deque_make_room(struct deque_block *block, const void *items, size_t used, size_t wanted) {
  if (used) memmove(block->start, items, used);
  if (!block->start || block->size < wanted + wanted / 2) {
    block->size = 2 * wanted;
    block->start = alloc_resize(block->start, block->size, 1);
  }
  return block->start;
}

void *deque_close_gap(void *items, size_t used, size_t first, size_t end) {
  if (first < used - end) return memmove((char *)items + (end - first), items, first);
  memmove((char *)items + first, (char *)items + end, used - end);
  return items;
}
