// Growing arrays for what a long run keeps adding and rarely needs again. Past a few megabytes, the items lie in a
// temporary file and leave the process at each growth; the kernel brings back what is used. A zeroed one is empty.
#ifndef AISLINN_SUPPORT_SPILL_H
#define AISLINN_SUPPORT_SPILL_H

#include <stdbool.h>

#include "support/array.h"

struct spill {
  size_t size; // in bytes
  FILE *file;  // NULL while the items are in ordinary memory
  bool stays;  // there, since they are needed all the time, or the disk has no room
};

#define SPILLING_ARRAY(type)                                                                                           \
  struct {                                                                                                             \
    __typeof__(type) *items;                                                                                           \
    size_t count;                                                                                                      \
    struct spill spill;                                                                                                \
  }

void *spill_grow(struct spill *spill, void *items, size_t wanted);
void spill_release(struct spill *spill, void *items);

static inline void *spill_pad(struct spill *spill, void *items, size_t *count, size_t wanted, size_t size) {
  if (wanted <= *count) return items;
  if (__builtin_expect(wanted * size > spill->size, 0)) items = spill_grow(spill, items, wanted * size);
  memset((char *)items + *count * size, 0, (wanted - *count) * size);
  *count = wanted;
  return items;
}

// Makes it at least `wanted` long; new items are zero. Growth moves the items.
#define spill_extend(array, wanted)                                                                                    \
  ((array)->items = spill_pad(&(array)->spill, (array)->items, &(array)->count, wanted, sizeof *(array)->items))

#define spill_push(array, ...)                                                                                         \
  do {                                                                                                                 \
    __typeof__(*(array)->items) pushed = __VA_ARGS__;                                                                  \
    spill_extend(array, (array)->count + 1);                                                                           \
    (array)->items[(array)->count - 1] = pushed;                                                                       \
  } while (0)

#define spill_free(array) spill_release(&(array)->spill, (array)->items)

#endif
