#include "support/array.h"

static int compare_words(const void *left, const void *right) {
  return (*(const uint32_t *)left > *(const uint32_t *)right) - (*(const uint32_t *)left < *(const uint32_t *)right);
}

void words_sort(words *list) {
  if (!list->count) return;
  qsort(list->items, list->count, sizeof *list->items, compare_words);
  size_t kept = 1;
  for (size_t i = 1; i < list->count; i++)
    if (list->items[i] != list->items[kept - 1]) list->items[kept++] = list->items[i];
  list->count = kept;
}
