#include "model/order/uses.h"

static int compare_ranges(const void *left, const void *right) {
  uint64_t first = ((const struct range *)left)->address, second = ((const struct range *)right)->address;
  return (first > second) - (first < second);
}

static size_t merge_ranges(struct range *ranges, size_t count) {
  qsort(ranges, count, sizeof *ranges, compare_ranges);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    if (!ranges[i].size) continue;
    struct range *last = kept ? &ranges[kept - 1] : NULL;
    if (!last || range_end(*last) < ranges[i].address)
      ranges[kept++] = ranges[i];
    else if (range_end(*last) < range_end(ranges[i]))
      last->size = range_end(ranges[i]) - last->address;
  }
  return kept;
}

uint32_t uses_intern(struct cursor *cursor, struct use use, struct range_list ranges) {
  struct range *merged = alloc_resize(NULL, ranges.count, sizeof *merged);
  if (ranges.count) memcpy(merged, ranges.items, ranges.count * sizeof *merged);
  size_t count = merge_ranges(merged, ranges.count);
  use.first = count ? merged[0].address : 0;
  use.end = count ? range_end(merged[count - 1]) : 0;
  use.ranges = intern_add(&cursor->model->lists, merged, count * sizeof *merged);
  free(merged);
  return intern_add(&cursor->model->uses, &use, sizeof use);
}

uint32_t uses_without(struct cursor *cursor, uint32_t use, uint32_t other) {
  struct range_list ours = use_ranges(cursor, use_of(cursor, use)), theirs = use_ranges(cursor, use_of(cursor, other));
  ARRAY(struct range) left = {0};
  for (size_t i = 0, j = 0; i < ours.count; i++) {
    for (uint64_t at = ours.items[i].address, end = range_end(ours.items[i]); at < end;) {
      while (j < theirs.count && range_end(theirs.items[j]) <= at) j++;
      bool meets = j < theirs.count && theirs.items[j].address < end;
      uint64_t free_until = meets ? theirs.items[j].address : end;
      if (at < free_until) array_push(&left, {at, free_until - at});
      at = meets ? range_end(theirs.items[j]) : end;
    }
  }
  uint32_t rest =
      left.count ? uses_intern(cursor, *use_of(cursor, use), (struct range_list){left.items, left.count}) : 0;
  free(left.items);
  return rest;
}

// Both lists are sorted and apart. Of two ranges that don't meet, the lower can't meet any later one of the other list
// either, so it is done with.
bool uses_overlap(const struct cursor *cursor, const struct use *left, const struct use *right,
                  struct overlap *overlap) {
  if (left->object != right->object || left->space != right->space) return false;
  if (left->first >= right->end || right->first >= left->end) return false;
  struct range_list ours = use_ranges(cursor, left), theirs = use_ranges(cursor, right);
  for (size_t i = 0, j = 0; i < ours.count && j < theirs.count;) {
    uint64_t our_start = ours.items[i].address, their_start = theirs.items[j].address;
    struct range common = range_intersection(ours.items[i], theirs.items[j]);
    if (common.size && overlap)
      *overlap = (struct overlap){common, our_start < their_start ? their_start - our_start : our_start - their_start};
    if (common.size) return true;
    ++*(our_start < their_start ? &i : &j);
  }
  return false;
}
