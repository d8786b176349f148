// Growing arrays of any type. A zeroed one is empty, and its owner frees `items`. The macros evaluate the array several
// times, and growth moves the items.
#ifndef AISLINN_SUPPORT_ARRAY_H
#define AISLINN_SUPPORT_ARRAY_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "support/alloc.h"
#include "support/invariant.h"

#define ARRAY(type)                                                                                                    \
  struct {                                                                                                             \
    __typeof__(type) *items;                                                                                           \
    size_t count, room;                                                                                                \
  }

typedef ARRAY(uint32_t) words;

// Sorts them, and drops repeats.
void words_sort(words *list);

static inline void *array_grow(void *items, size_t *room, size_t wanted, size_t size) {
  if (__builtin_expect(items && wanted <= *room, 1)) return items;
  *room = wanted + wanted / 2 + 4;
  return alloc_resize(items, *room, size);
}

static inline void *array_pad(void *items, size_t *count, size_t *room, size_t wanted, size_t size) {
  if (items && wanted <= *count) return items;
  char *grown = array_grow(items, room, wanted, size);
  memset(grown + *count * size, 0, (wanted - *count) * size);
  *count = wanted;
  return grown;
}

// NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers
#define array_reserve(array, wanted)                                                                                   \
  ((array)->items = array_grow((array)->items, &(array)->room, wanted, sizeof *(array)->items))

// Makes it at least `wanted` long; new items are zero.
#define array_extend(array, wanted)                                                                                    \
  ((array)->items = array_pad((array)->items, &(array)->count, &(array)->room, wanted, sizeof *(array)->items))

#define array_remove(array, index)                                                                                     \
  do {                                                                                                                 \
    size_t removed_at = index;                                                                                         \
    assert(removed_at < (array)->count);                                                                               \
    memmove((array)->items + removed_at, (array)->items + removed_at + 1,                                              \
            (--(array)->count - removed_at) * sizeof *(array)->items);                                                 \
  } while (0)

#define array_insert(array, index, ...)                                                                                \
  do {                                                                                                                 \
    size_t inserted_at = index;                                                                                        \
    __typeof__(*(array)->items) inserted = __VA_ARGS__;                                                                \
    assert(inserted_at <= (array)->count);                                                                             \
    array_reserve(array, (array)->count + 1);                                                                          \
    memmove((array)->items + inserted_at + 1, (array)->items + inserted_at,                                            \
            ((array)->count++ - inserted_at) * sizeof inserted);                                                       \
    (array)->items[inserted_at] = inserted;                                                                            \
  } while (0)
// NOLINTEND(bugprone-sizeof-expression)

#define array_push(array, ...)                                                                                         \
  do {                                                                                                                 \
    __typeof__(*(array)->items) pushed = __VA_ARGS__;                                                                  \
    array_reserve(array, (array)->count + 1);                                                                          \
    (array)->items[(array)->count++] = pushed;                                                                         \
  } while (0)

// Of items that are sorted by this member, the index of the first in which it is at least the value.
#define array_first_from(array, member, value)                                                                         \
  ({                                                                                                                   \
    size_t low = 0;                                                                                                    \
    for (size_t high = (array)->count; low < high;) {                                                                  \
      size_t middle = (low + high) / 2;                                                                                \
      if ((array)->items[middle].member < (value))                                                                     \
        low = middle + 1;                                                                                              \
      else                                                                                                             \
        high = middle;                                                                                                 \
    }                                                                                                                  \
    low;                                                                                                               \
  })

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared here
#define array_each(item, array)                                                                                        \
  for (__typeof__(*(array)->items) *item = (array)->items; item && item < (array)->items + (array)->count; item++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
