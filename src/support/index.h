// An open-addressing index from hashes to dense ids. Its user keeps the keys and compares them.
#ifndef AISLINN_SUPPORT_INDEX_H
#define AISLINN_SUPPORT_INDEX_H

#include <stddef.h>
#include <stdint.h>

// Every id is below this, which leaves their users two bits for flags.
#define ID_LIMIT (1U << 30)

struct index_bucket {
  uint32_t hash;
  uint32_t taken; // the id plus 1, or 0
};

struct index {
  struct index_bucket *buckets;
  size_t size;
};

void index_init(struct index *index);
void index_free(struct index *index);

static inline struct index_bucket *index_first(const struct index *index, uint32_t hash) {
  return &index->buckets[hash * index->size >> 32];
}

static inline struct index_bucket *index_next(const struct index *index, struct index_bucket *bucket) {
  return bucket + 1 == index->buckets + index->size ? index->buckets : bucket + 1;
}

// Puts the next id into the free bucket at which a search for its hash has ended. If the ids have run out, that ends
// the process, as running out of memory does.
void index_add(struct index *index, struct index_bucket *bucket, uint32_t hash, size_t id);

#endif
