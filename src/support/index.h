// An open-addressing index from hashes to dense ids. Its user keeps the keys and compares them.
#ifndef AISLINN_SUPPORT_INDEX_H
#define AISLINN_SUPPORT_INDEX_H

#include <stddef.h>
#include <stdint.h>

// Every id is below this, which leaves their users two bits for flags.
#define ID_LIMIT (1U << 30)

struct index_slot {
  uint32_t hash;
  uint32_t taken; // the id plus 1, or 0
};

struct index {
  struct index_slot *slots;
  size_t size;
};

void index_init(struct index *index);
void index_free(struct index *index);

static inline struct index_slot *index_first(const struct index *index, uint32_t hash) {
  return &index->slots[hash * index->size >> 32];
}

static inline struct index_slot *index_next(const struct index *index, struct index_slot *slot) {
  return slot + 1 == index->slots + index->size ? index->slots : slot + 1;
}

// Puts the next id into the free slot at which a search for its hash has ended. If the ids have run out, that ends
// the process, as running out of memory does.
void index_add(struct index *index, struct index_slot *slot, uint32_t hash, size_t id);

#endif
