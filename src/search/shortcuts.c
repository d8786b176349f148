#include "search/shortcuts.h"

enum { FIRST_SIZE = 1 << 10, LARGEST_SIZE = 1 << 20 };

void shortcuts_init(struct shortcuts *shortcuts) {
  *shortcuts = (struct shortcuts){alloc_zeroed(FIRST_SIZE, sizeof(struct shortcut)), .mask = FIRST_SIZE - 1};
}

void shortcuts_free(struct shortcuts *shortcuts) {
  free(shortcuts->table);
}

static struct shortcut *place_of(const struct shortcuts *shortcuts, struct shortcut_key key) {
  uint64_t hash =
      (((uint64_t)key.receiver_part << 32 | key.sender_part) + ((uint64_t)key.request << 24)) * 0x9e3779b97f4a7c15U;
  return &shortcuts->table[(hash >> 32 ^ hash) & shortcuts->mask];
}

struct shortcut_key shortcuts_key(const struct shortcuts *shortcuts, const struct cursor *cursor, const uint32_t *state,
                                  const struct transition *transition) {
  struct pair pair;
  if (!cursor_find_pair(cursor, transition, &pair)) return (struct shortcut_key){0};
  struct shortcut_key key = {state[pair.receiver], state[pair.sender], pair, transition->request + 1};
  __builtin_prefetch(place_of(shortcuts, key));
  return key;
}

bool shortcuts_have(const struct shortcuts *shortcuts, struct shortcut_key key) {
  return key.request && memcmp(&place_of(shortcuts, key)->key, &key, sizeof key) == 0;
}

const struct shortcut *shortcuts_find(struct shortcuts *shortcuts, struct shortcut_key key) {
  if (!shortcuts_have(shortcuts, key)) return NULL;
  shortcuts->hits++;
  return place_of(shortcuts, key);
}

static void grow(struct shortcuts *shortcuts) {
  struct shortcuts old = *shortcuts;
  shortcuts->mask = 2 * old.mask + 1;
  shortcuts->table = alloc_zeroed(shortcuts->mask + 1, sizeof(struct shortcut));
  for (size_t i = 0; i <= old.mask; i++)
    if (old.table[i].key.request) *place_of(shortcuts, old.table[i].key) = old.table[i];
  shortcuts_free(&old);
}

void shortcuts_add(struct shortcuts *shortcuts, struct shortcut shortcut) {
  *place_of(shortcuts, shortcut.key) = shortcut;
  if (++shortcuts->added <= shortcuts->mask / 2) return;
  if (shortcuts->hits > shortcuts->added / 2 && shortcuts->mask + 1 < LARGEST_SIZE) grow(shortcuts);
  shortcuts->added = shortcuts->hits = 0;
}
