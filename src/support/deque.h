// Growing arrays from which it is cheap to remove items near either end. They are read as those of array.h are. A
// zeroed one is empty, and any change may move the items.
#ifndef AISLINN_SUPPORT_DEQUE_H
#define AISLINN_SUPPORT_DEQUE_H

#include "support/array.h"

struct deque_block {
  char *start;
  size_t size; // in bytes
};

#define DEQUE(type)                                                                                                    \
  struct {                                                                                                             \
    __typeof__(type) *items;                                                                                           \
    size_t count;                                                                                                      \
    struct deque_block block;                                                                                          \
  }

// Sizes and offsets are in bytes. Each returns where the items are now.
void *deque_make_room(struct deque_block *block, const void *items, size_t used, size_t wanted);
void *deque_close_gap(void *items, size_t used, size_t first, size_t end);

static inline void *deque_grow(struct deque_block *block, void *items, size_t used, size_t wanted) {
  if (__builtin_expect(items && wanted <= block->size - (size_t)((char *)items - block->start), 1)) return items;
  return deque_make_room(block, items, used, wanted);
}

#define deque_free(deque) free((deque)->block.start)

#define deque_reserve(deque, wanted)                                                                                   \
  ((deque)->items = deque_grow(&(deque)->block, (deque)->items, (deque)->count * sizeof *(deque)->items,               \
                               (wanted) * sizeof *(deque)->items))

#define deque_insert(deque, index, ...)                                                                                \
  do {                                                                                                                 \
    size_t inserted_at = index;                                                                                        \
    __typeof__(*(deque)->items) inserted = __VA_ARGS__;                                                                \
    assert(inserted_at <= (deque)->count);                                                                             \
    deque_reserve(deque, (deque)->count + 1);                                                                          \
    if (inserted_at < (deque)->count)                                                                                  \
      memmove((deque)->items + inserted_at + 1, (deque)->items + inserted_at,                                          \
              ((deque)->count - inserted_at) * sizeof inserted);                                                       \
    (deque)->items[inserted_at] = inserted;                                                                            \
    (deque)->count++;                                                                                                  \
  } while (0)

#define deque_push(deque, ...) deque_insert(deque, (deque)->count, __VA_ARGS__)

// Those from `first` up to `end`.
#define deque_remove_range(deque, first, end)                                                                          \
  do {                                                                                                                 \
    size_t item_size = sizeof *(deque)->items, removed_from = first, removed_to = end;                                 \
    assert(removed_from <= removed_to && removed_to <= (deque)->count);                                                \
    if (removed_to < (deque)->count)                                                                                   \
      (deque)->items = deque_close_gap((deque)->items, (deque)->count * item_size, removed_from * item_size,           \
                                       removed_to * item_size);                                                        \
    (deque)->count -= removed_to - removed_from;                                                                       \
  } while (0)

#define deque_remove(deque, index)                                                                                     \
  do {                                                                                                                 \
    size_t removed_at = index;                                                                                         \
    deque_remove_range(deque, removed_at, removed_at + 1);                                                             \
  } while (0)

#endif
