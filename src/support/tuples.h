// A set of tuples of a fixed number of words, each with a dense id in the order of arrival.
#ifndef AISLINN_SUPPORT_TUPLES_H
#define AISLINN_SUPPORT_TUPLES_H

#include "support/index.h"
#include "support/spill.h"

#define NO_TUPLE UINT32_MAX

struct tuples {
  size_t width, count;
  size_t hashed; // the first words, which decide its place in the index
  SPILLING_ARRAY(uint32_t) data;
  struct index index;
};

void tuples_init(struct tuples *tuples, size_t width);
void tuples_free(struct tuples *tuples);

// For a set whose old tuples are rarely read: see spill.h.
static inline void tuples_let_spill(struct tuples *tuples) {
  tuples->data.spill.stays = false;
}

// For an empty set in which few tuples have the same first words. tuples_prefetch then needs only those.
static inline void tuples_hash_only(struct tuples *tuples, size_t first_words) {
  assert(!tuples->count && first_words <= tuples->width);
  tuples->hashed = first_words;
}

// The tuple's id. It is new if that equals the count before the call.
uint32_t tuples_add(struct tuples *tuples, const uint32_t *tuple);
uint32_t tuples_find(const struct tuples *tuples, const uint32_t *tuple); // or NO_TUPLE

// A look-up misses the processor's cache twice, in the index and then in the words. These two let the misses of several
// overlap. The first returns what the second takes.
uint32_t tuples_prefetch(const struct tuples *tuples, const uint32_t *tuple);
void tuples_prefetch_words(const struct tuples *tuples, uint32_t hash);

// Valid until the next tuple is added.
static inline const uint32_t *tuples_get(const struct tuples *tuples, uint32_t id) {
  assert(id < tuples->count);
  return tuples->data.items + id * tuples->width;
}

#endif
