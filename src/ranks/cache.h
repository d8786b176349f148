// The local states, and the steps that have been taken from them.
#ifndef AISLINN_RANKS_CACHE_H
#define AISLINN_RANKS_CACHE_H

#include "ranks/steps.h"

struct origin {
  uint32_t local, reply;
};

static inline bool origin_equals(struct origin one, struct origin other) {
  return one.local == other.local && one.reply == other.reply;
}

// Most local states have one step, which lies here and takes no place in the table.
struct local {
  struct origin origin; // of the step by which it was first reached
  uint32_t first_reply;
  struct step first_step;
};

struct cached_step {
  struct origin from;
  struct step step;
};

enum { LOCAL_HASH_WORDS = 4 };

struct cache {
  struct tuples keys; // of the local states: hash, call
  SPILLING_ARRAY(struct local) locals;
  struct cached_step *table;
  size_t mask, count;
};

void cache_init(struct cache *cache);
void cache_free(struct cache *cache);

// Lets the processor fetch what cache_add_local will need for this hash.
void cache_expect_local(const struct cache *cache, const uint64_t *hash);

// The id of a local state that a step has reached. `hash` is NULL if the rank has ended.
uint32_t cache_add_local(struct cache *cache, struct origin from, const uint64_t *hash, uint32_t call);

struct step cache_find(const struct cache *cache, struct origin from);
void cache_add(struct cache *cache, struct origin from, struct step step);

static inline struct origin cache_origin(const struct cache *cache, uint32_t local) {
  return cache->locals.items[local].origin;
}

static inline uint32_t cache_call(const struct cache *cache, uint32_t local) {
  return tuples_get(&cache->keys, local)[LOCAL_HASH_WORDS];
}

#endif
