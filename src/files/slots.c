#include "files/slots.h"

#include <errno.h>
#include <stdbool.h>

static bool are_free(const slot_ranges *taken, uint64_t first, uint64_t count) {
  array_each(range, taken) {
    if (range->first < first + count && first < range->first + range->count) return false;
  }
  return true;
}

int64_t slots_place(slot_ranges *taken, const char *path, struct file_request request) {
  array_each(range, taken) {
    if (range->count == request.size && !strcmp(range->path, path)) return (int64_t)range->first;
  }
  for (uint64_t tried = 0; tried < request.mode; tried++) {
    uint64_t first = (request.offset + tried) % request.mode;
    if (!are_free(taken, first, request.size)) continue;
    array_push(taken, {alloc_format("%s", path), first, request.size});
    return (int64_t)first;
  }
  return -ENOMEM;
}

void slots_free(slot_ranges *taken) {
  array_each(range, taken) free(range->path);
  free(taken->items);
}
