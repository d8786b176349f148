// A map from tuples of words to lists of words, each in the order of adding.
#ifndef AISLINN_SUPPORT_MULTIMAP_H
#define AISLINN_SUPPORT_MULTIMAP_H

#include "support/deque.h"
#include "support/tuples.h"

typedef DEQUE(uint32_t) word_deque;

struct multimap {
  struct tuples keys;
  ARRAY(word_deque) values; // by the same ids
};

void multimap_init(struct multimap *map, size_t width);
void multimap_free(struct multimap *map);

// The key's list, which stays where it is until a key is added. The first gives NULL if there is none.
word_deque *multimap_find(const struct multimap *map, const uint32_t *key);
word_deque *multimap_at(struct multimap *map, const uint32_t *key);

#endif
