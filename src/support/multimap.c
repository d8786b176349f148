#include "support/multimap.h"

void multimap_init(struct multimap *map, size_t width) {
  *map = (struct multimap){0};
  tuples_init(&map->keys, width);
}

void multimap_free(struct multimap *map) {
  array_each(list, &map->values) deque_free(list);
  free(map->values.items);
  tuples_free(&map->keys);
}

word_deque *multimap_find(const struct multimap *map, const uint32_t *key) {
  uint32_t id = tuples_find(&map->keys, key);
  return id == NO_TUPLE ? NULL : &map->values.items[id];
}

word_deque *multimap_at(struct multimap *map, const uint32_t *key) {
  uint32_t id = tuples_add(&map->keys, key);
  array_extend(&map->values, (size_t)id + 1);
  return &map->values.items[id];
}
