#include "support/tuples.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

void tuples_init(struct tuples *tuples, size_t width) {
  *tuples = (struct tuples){.width = width, .hashed = width, .data.spill.stays = true};
  index_init(&tuples->index);
}

void tuples_free(struct tuples *tuples) {
  spill_free(&tuples->data);
  index_free(&tuples->index);
}

// Word by word, as it has just been written: a wider load would wait until those stores are done.
enum { SHORT_TUPLE = 16 };

static inline uint32_t hash_of(const struct tuples *tuples, const uint32_t *tuple) {
  if (tuples->hashed > SHORT_TUPLE) return (uint32_t)XXH3_64bits(tuple, tuples->hashed * sizeof *tuple);
  uint64_t hash = 0;
  for (size_t i = 0; i < tuples->hashed; i++) hash = (hash + tuple[i]) * 0x9e3779b97f4a7c15U;
  return (hash ^ hash >> 32) * 0xd6e8feb86659fd93U >> 32;
}

static inline bool holds(const struct tuples *tuples, uint32_t id, const uint32_t *tuple) {
  const uint32_t *known = tuples_get(tuples, id);
  if (tuples->width > SHORT_TUPLE) return !memcmp(known, tuple, tuples->width * sizeof *tuple);
  uint32_t differences = 0;
  for (size_t i = 0; i < tuples->width; i++) differences |= known[i] ^ tuple[i];
  return !differences;
}

static inline struct index_bucket *look_up(const struct tuples *tuples, const uint32_t *tuple, uint32_t *hash) {
  *hash = hash_of(tuples, tuple);
  struct index_bucket *bucket = index_first(&tuples->index, *hash);
  while (bucket->taken && (bucket->hash != *hash || !holds(tuples, bucket->taken - 1, tuple)))
    bucket = index_next(&tuples->index, bucket);
  return bucket;
}

uint32_t tuples_prefetch(const struct tuples *tuples, const uint32_t *tuple) {
  uint32_t hash = hash_of(tuples, tuple);
  __builtin_prefetch(index_first(&tuples->index, hash));
  return hash;
}

void tuples_prefetch_words(const struct tuples *tuples, uint32_t hash) {
  struct index_bucket *bucket = index_first(&tuples->index, hash);
  while (bucket->taken && bucket->hash != hash) bucket = index_next(&tuples->index, bucket);
  if (!bucket->taken) return;
  __builtin_prefetch(tuples_get(tuples, bucket->taken - 1));
  __builtin_prefetch(tuples_get(tuples, bucket->taken - 1) + tuples->width - 1);
}

uint32_t tuples_find(const struct tuples *tuples, const uint32_t *tuple) {
  uint32_t hash;
  return look_up(tuples, tuple, &hash)->taken - 1;
}

uint32_t tuples_add(struct tuples *tuples, const uint32_t *tuple) {
  uint32_t hash;
  struct index_bucket *bucket = look_up(tuples, tuple, &hash);
  if (bucket->taken) return bucket->taken - 1;
  spill_extend(&tuples->data, tuples->data.count + tuples->width);
  memcpy(tuples->data.items + tuples->count * tuples->width, tuple, tuples->width * sizeof *tuple);
  index_add(&tuples->index, bucket, hash, tuples->count);
  return (uint32_t)tuples->count++;
}
