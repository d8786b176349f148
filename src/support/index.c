#include "support/index.h"

#include <stdlib.h>

#include "support/alloc.h"
#include "support/invariant.h"

// The indexes are most of a long run's memory, so a large one grows by less than double.
enum { FIRST_BUCKETS = 64, MANY_BUCKETS = 1 << 20, PORTION = 1 << 19 };

static struct index with_buckets(size_t count) {
  return (struct index){alloc_zeroed(count, sizeof(struct index_bucket)), count};
}

void index_init(struct index *index) {
  *index = with_buckets(FIRST_BUCKETS);
}

void index_free(struct index *index) {
  free(index->buckets);
}

void index_add(struct index *index, struct index_bucket *bucket, uint32_t hash, size_t id) {
  assert(!bucket->taken);
  if (id >= ID_LIMIT) {
    fputs("aislinn-explore: a table has reached its limit of 2^30 entries\n", stderr);
    abort();
  }
  *bucket = (struct index_bucket){hash, (uint32_t)id + 1};
  if (id < index->size / 4 * 3) return;
  struct index larger = with_buckets(index->size + index->size / (index->size < MANY_BUCKETS ? 1 : 3));
  for (size_t i = 0; i < index->size; i++) {
    // Both are in the order of the hashes, so the old one can go as the new one fills.
    if (i && i % PORTION == 0) alloc_discard(&index->buckets[i - PORTION], PORTION * sizeof *bucket);
    if (!index->buckets[i].taken) continue;
    struct index_bucket *place = index_first(&larger, index->buckets[i].hash);
    while (place->taken) place = index_next(&larger, place);
    *place = index->buckets[i];
  }
  index_free(index);
  *index = larger;
}
