// A heapsort, skipped for items that are in order.
#include "mpi/calls/sort.h"

#include <stdbool.h>

static bool is_less(struct keyed left, struct keyed right) {
  return left.key != right.key ? left.key < right.key : left.value < right.value;
}

static void sift_down(struct keyed *items, size_t count, size_t at, struct keyed item) {
  for (size_t child; (child = 2 * at + 1) < count; at = child) {
    if (child + 1 < count && is_less(items[child], items[child + 1])) child++;
    if (!is_less(item, items[child])) break;
    items[at] = items[child];
  }
  items[at] = item;
}

void sort_keyed(struct keyed *items, size_t count) {
  size_t ordered = 1;
  while (ordered < count && !is_less(items[ordered], items[ordered - 1])) ordered++;
  if (ordered >= count) return;
  for (size_t at = count / 2; at--;) sift_down(items, count, at, items[at]);
  while (--count) {
    struct keyed last = items[count];
    items[count] = items[0];
    sift_down(items, count, 0, last);
  }
}
