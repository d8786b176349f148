// A name is a hash of what something holds. Unlike an id, it is the same in every process, and it is wide enough to be
// trusted: two things of one kind that have the same name count as equal.
#ifndef AISLINN_SUPPORT_NAME_H
#define AISLINN_SUPPORT_NAME_H

#include <stdbool.h>

#include "support/array.h"

struct name {
  uint64_t low, high;
};

typedef ARRAY(struct name) name_list;

struct name name_of_bytes(const void *bytes, size_t size);

// Of what it holds; zero if it can't be read.
struct name name_of_file(const char *path);

static inline struct name name_of_list(const struct name *names, size_t count) {
  return name_of_bytes(names, count * sizeof *names);
}

// Whatever their order. It sorts them.
struct name name_of_set(struct name *names, size_t count);

// Of the names that are its arguments.
#define NAME_OF(...) name_of_bytes((struct name[]){__VA_ARGS__}, sizeof((struct name[]){__VA_ARGS__}))

// For a place among other names at which there is always a number.
static inline struct name name_of_number(uint64_t number) {
  return (struct name){number, 0};
}

static inline bool name_equals(struct name one, struct name other) {
  return one.low == other.low && one.high == other.high;
}

static inline int name_compare(struct name one, struct name other) {
  if (one.high != other.high) return one.high < other.high ? -1 : 1;
  return (one.low > other.low) - (one.low < other.low);
}

// The name that a list keeps for an id. The expression is evaluated if there is none yet, and may add to the list.
#define name_memoised(memo, id, ...)                                                                                   \
  ({                                                                                                                   \
    struct name kept = (id) < (memo)->count ? (memo)->items[id] : (struct name){0};                                    \
    if (__builtin_expect(!(kept.low | kept.high), 0)) name_keep(memo, id, kept = __VA_ARGS__);                         \
    kept;                                                                                                              \
  })

void name_keep(name_list *memo, size_t id, struct name name);

#endif
