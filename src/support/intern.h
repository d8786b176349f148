// A set of byte strings, each with a dense id in the order of arrival. The empty string has id 0. The bytes are
// aligned to 8 and stay where they are until the set is freed.
#ifndef AISLINN_SUPPORT_INTERN_H
#define AISLINN_SUPPORT_INTERN_H

#include "support/arena.h"
#include "support/index.h"
#include "support/spill.h"

struct bytes {
  const void *bytes;
  size_t size;
};

struct word_list {
  const uint32_t *items;
  size_t count;
};

struct intern {
  SPILLING_ARRAY(struct bytes) strings;
  struct index index;
  struct arena arena;
};

void intern_init(struct intern *intern);
void intern_free(struct intern *intern);
uint32_t intern_add(struct intern *intern, const void *bytes, size_t size);

#define NOT_INTERNED UINT32_MAX
uint32_t intern_find(const struct intern *intern, const void *bytes, size_t size);

// For a set whose old strings are rarely read: see spill.h.
static inline void intern_let_spill(struct intern *intern) {
  intern->strings.spill.stays = false;
  intern->arena.spills = true;
}

static inline struct bytes intern_get(const struct intern *intern, uint32_t id) {
  assert(id < intern->strings.count);
  return intern->strings.items[id];
}

static inline uint32_t intern_add_words(struct intern *intern, const uint32_t *items, size_t count) {
  return intern_add(intern, items, count * sizeof *items);
}

static inline struct word_list intern_words(const struct intern *intern, uint32_t id) {
  struct bytes string = intern_get(intern, id);
  return (struct word_list){string.bytes, string.size / sizeof(uint32_t)};
}

#endif
