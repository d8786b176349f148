// Bounds settle the usual cases. Otherwise the runs of bytes are listed and sorted.
#include "mpi/buffers/overlap.h"

#include "mpi/calls/report.h"
#include "mpi/calls/sort.h"

// Each with its address as the key, and its end as the value.
struct runs {
  struct keyed *items;
  size_t count;
};

static bool list_run(void *context, struct run run) {
  struct runs *runs = context;
  if (runs->items) runs->items[runs->count] = (struct keyed){(uintptr_t)run.address, (uintptr_t)run.address + run.size};
  runs->count++;
  return true;
}

static void list_runs(struct blocks blocks, struct runs *runs) {
  runs->count = 0;
  for (size_t i = 0; i < blocks.count; i++) buffer_walk(&blocks.items[i], SIZE_MAX, list_run, runs);
}

SIDE_PATH static struct runs sorted_runs(struct blocks blocks) {
  struct runs runs = {0};
  list_runs(blocks, &runs);
  runs.items = allocate(runs.count, sizeof *runs.items);
  list_runs(blocks, &runs);
  sort_keyed(runs.items, runs.count);
  return runs;
}

static bool are_ascending(struct blocks blocks) {
  uintptr_t end = 0;
  for (const struct buffer *block = blocks.items; block < blocks.items + blocks.count; block++) {
    if (!buffer_bytes(block)) continue;
    const struct datatype *type = block->type;
    if (!type->ascending || (block->count > 1 && datatype_extent(type) < type->true_upper - type->true_lower))
      return false;
    struct bounds bounds = buffer_bounds(block);
    if (bounds.first < end) return false;
    end = bounds.end;
  }
  return true;
}

void check_no_overlap(struct blocks blocks) {
  if (are_ascending(blocks)) return;
  struct runs runs = sorted_runs(blocks);
  size_t at = 1;
  while (at < runs.count && runs.items[at].key >= runs.items[at - 1].value) at++;
  if (at < runs.count)
    report(FINDING_BUFFER_OVERLAPS, "the byte at offset %" PRIdPTR " of %s would be written more than once",
           (intptr_t)(runs.items[at].key - (uintptr_t)blocks.base), blocks.items->name);
  guest_free(runs.items);
}

static struct bounds bounds_of(struct blocks blocks) {
  struct bounds all = {UINTPTR_MAX, 0};
  for (const struct buffer *block = blocks.items; block < blocks.items + blocks.count; block++) {
    if (!buffer_bytes(block)) continue;
    struct bounds bounds = buffer_bounds(block);
    if (bounds.first < all.first) all.first = bounds.first;
    if (bounds.end > all.end) all.end = bounds.end;
  }
  return all;
}

SIDE_PATH static bool intersect(struct runs left, struct runs right) {
  for (size_t i = 0, j = 0; i < left.count && j < right.count;) {
    if (left.items[i].value <= right.items[j].key)
      i++;
    else if (right.items[j].value <= left.items[i].key)
      j++;
    else
      return true;
  }
  return false;
}

void check_no_alias(struct blocks loaded, struct blocks stored) {
  struct bounds read = bounds_of(loaded), written = bounds_of(stored);
  if (read.end <= written.first || written.end <= read.first) return;
  struct runs left = sorted_runs(loaded), right = sorted_runs(stored);
  if (intersect(left, right))
    report(FINDING_BUFFERS_ALIASED, "%s and %s overlap", loaded.items->name, stored.items->name);
  guest_free(right.items);
  guest_free(left.items);
}
