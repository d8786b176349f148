#include "support/intern.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

void intern_init(struct intern *intern) {
  *intern = (struct intern){.strings.spill.stays = true};
  index_init(&intern->index);
  spill_push(&intern->strings, {arena_take(&intern->arena, 0), 0});
}

void intern_free(struct intern *intern) {
  spill_free(&intern->strings);
  index_free(&intern->index);
  arena_free(&intern->arena);
}

static inline struct index_bucket *look_up(const struct intern *intern, const void *bytes, size_t size, uint32_t hash) {
  struct index_bucket *bucket = index_first(&intern->index, hash);
  for (; bucket->taken; bucket = index_next(&intern->index, bucket)) {
    if (bucket->hash != hash) continue;
    struct bytes known = intern_get(intern, bucket->taken - 1);
    if (known.size == size && !memcmp(known.bytes, bytes, size)) break;
  }
  return bucket;
}

uint32_t intern_find(const struct intern *intern, const void *bytes, size_t size) {
  return size ? look_up(intern, bytes, size, (uint32_t)XXH3_64bits(bytes, size))->taken - 1 : 0;
}

uint32_t intern_add(struct intern *intern, const void *bytes, size_t size) {
  if (!size) return 0;
  uint32_t hash = (uint32_t)XXH3_64bits(bytes, size);
  struct index_bucket *bucket = look_up(intern, bytes, size, hash);
  if (bucket->taken) return bucket->taken - 1;
  size_t id = intern->strings.count;
  spill_push(&intern->strings, {memcpy(arena_take(&intern->arena, size), bytes, size), size});
  index_add(&intern->index, bucket, hash, id);
  return (uint32_t)id;
}
