// Sets of byte strings, as tries that share their tails. A set is an id, and 0 is the empty set. The bytes are those
// of fields in the store, and are never copied.
#ifndef AISLINN_SEARCH_TEXTS_H
#define AISLINN_SEARCH_TEXTS_H

#include "protocol/store.h"

// The set that holds only the empty string.
enum { TEXTS_NOTHING_PRINTED = 1 };

struct texts {
  const struct store *store;
  struct intern nodes;
  ARRAY(double) counts; // by node
  struct tuples unions; // pairs of sets
  words united;         // by the same ids
  uint64_t work;
  bool overflowed; // the sets have grown too large, and all results since are meaningless
};

void texts_init(struct texts *texts, const struct store *store);
void texts_free(struct texts *texts);

// Puts the bytes of a field before each string.
uint32_t texts_prepend(struct texts *texts, uint32_t field, uint32_t set);
uint32_t texts_unite(struct texts *texts, uint32_t left, uint32_t right);

static inline double texts_count(const struct texts *texts, uint32_t set) {
  return texts->counts.items[set];
}

// Calls `visit` with up to `limit` of the strings, in the order of their bytes.
void texts_list(const struct texts *texts, uint32_t set, size_t limit, void (*visit)(void *context, struct bytes text),
                void *context);

#endif
