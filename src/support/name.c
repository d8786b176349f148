#include "support/name.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct name name_of_bytes(const void *bytes, size_t size) {
  XXH128_hash_t hash = XXH3_128bits(bytes, size);
  return (struct name){hash.low64, hash.high64};
}

static int compare_names(const void *left, const void *right) {
  return name_compare(*(const struct name *)left, *(const struct name *)right);
}

struct name name_of_set(struct name *names, size_t count) {
  if (count > 1) qsort(names, count, sizeof *names, compare_names);
  return name_of_list(names, count);
}

void name_keep(name_list *memo, size_t id, struct name name) {
  array_extend(memo, id + 1);
  memo->items[id] = name;
}

struct name name_of_file(const char *path) {
  FILE *file = fopen(path, "rbe");
  if (!file) return (struct name){0};
  XXH3_state_t state;
  XXH3_128bits_reset(&state);
  char bytes[1 << 16];
  for (size_t size; (size = fread(bytes, 1, sizeof bytes, file));) XXH3_128bits_update(&state, bytes, size);
  fclose(file);
  XXH128_hash_t hash = XXH3_128bits_digest(&state);
  return (struct name){hash.low64, hash.high64};
}
