#include "ranks/cache.h"

enum { FIRST_SIZE = 1024 };

void cache_init(struct cache *cache) {
  *cache = (struct cache){.table = alloc_zeroed(FIRST_SIZE, sizeof *cache->table), .mask = FIRST_SIZE - 1};
  tuples_init(&cache->keys, LOCAL_HASH_WORDS + 1);
  tuples_hash_only(&cache->keys, LOCAL_HASH_WORDS);
  tuples_let_spill(&cache->keys);
}

void cache_free(struct cache *cache) {
  tuples_free(&cache->keys);
  spill_free(&cache->locals);
  free(cache->table);
}

void cache_expect_local(const struct cache *cache, const uint64_t *hash) {
  uint32_t key[LOCAL_HASH_WORDS];
  tuples_prefetch(&cache->keys, memcpy(key, hash, sizeof key));
}

uint32_t cache_add_local(struct cache *cache, struct origin from, const uint64_t *hash, uint32_t call) {
  uint32_t key[LOCAL_HASH_WORDS + 1] = {[LOCAL_HASH_WORDS] = call};
  if (hash) memcpy(key, hash, LOCAL_HASH_WORDS * sizeof *key);
  uint32_t local = tuples_add(&cache->keys, key);
  if (local == cache->locals.count) spill_push(&cache->locals, {.origin = from});
  assert(cache->keys.count == cache->locals.count);
  return local;
}

static struct cached_step *place_of(const struct cache *cache, struct origin from) {
  uint64_t hash = ((uint64_t)from.local << 32 | from.reply) * 0x9e3779b97f4a7c15U;
  for (size_t at = (hash ^ hash >> 32);; at++) {
    struct cached_step *place = &cache->table[at & cache->mask];
    if (!place->step.effects || origin_equals(place->from, from)) return place;
  }
}

struct step cache_find(const struct cache *cache, struct origin from) {
  assert(from.local < cache->locals.count);
  const struct local *local = &cache->locals.items[from.local];
  if (!local->first_step.effects || local->first_reply == from.reply) return local->first_step;
  return place_of(cache, from)->step;
}

static void grow(struct cache *cache) {
  struct cached_step *old = cache->table;
  size_t size = cache->mask + 1;
  cache->table = alloc_zeroed(2 * size, sizeof *old);
  cache->mask = 2 * size - 1;
  for (size_t i = 0; i < size; i++)
    if (old[i].step.effects) *place_of(cache, old[i].from) = old[i];
  free(old);
}

void cache_add(struct cache *cache, struct origin from, struct step step) {
  assert(step.effects && step.next < cache->locals.count && !cache_find(cache, from).effects);
  struct local *local = &cache->locals.items[from.local];
  if (!local->first_step.effects) {
    local->first_reply = from.reply;
    local->first_step = step;
    return;
  }
  *place_of(cache, from) = (struct cached_step){from, step};
  if (++cache->count >= cache->mask / 4 * 3) grow(cache);
}
