#include "support/image.h"

enum { LEAF = 512, FAN = 16 };

void images_init(struct images *images) {
  *images = (struct images){0};
  intern_init(&images->nodes);
  intern_let_spill(&images->nodes);
}

void images_free(struct images *images) {
  intern_free(&images->nodes);
  free(images->names.items);
}

// The node covers `span` bytes, and the offset counts from its first.
static void read_node(const struct images *images, uint32_t node, uint64_t span, uint64_t offset, char *bytes,
                      uint64_t size) {
  const void *held = intern_get(&images->nodes, node).bytes;
  if (!node) {
    memset(bytes, 0, size);
  } else if (span == LEAF) {
    memcpy(bytes, (const char *)held + offset, size);
  } else {
    span /= FAN;
    for (uint64_t done = 0, part; done < size; done += part) {
      uint64_t within = (offset + done) % span;
      part = span - within < size - done ? span - within : size - done;
      read_node(images, ((const uint32_t *)held)[(offset + done) / span], span, within, bytes + done, part);
    }
  }
}

static uint32_t write_node(struct images *images, uint32_t node, uint64_t span, uint64_t offset, const char *bytes,
                           uint64_t size) {
  if (!bytes && (!node || size == span)) return 0;
  static const char zeros[LEAF];
  union {
    char leaf[LEAF];
    uint32_t children[FAN];
  } copy;
  size_t length = span == LEAF ? sizeof copy.leaf : sizeof copy.children;
  memcpy(&copy, node ? intern_get(&images->nodes, node).bytes : zeros, length);
  if (span == LEAF) {
    memcpy(copy.leaf + offset, bytes ? bytes : zeros, size);
  } else {
    span /= FAN;
    for (uint64_t done = 0, part; done < size; done += part) {
      uint64_t within = (offset + done) % span;
      part = span - within < size - done ? span - within : size - done;
      uint32_t *child = &copy.children[(offset + done) / span];
      *child = write_node(images, *child, span, within, bytes ? bytes + done : NULL, part);
    }
  }
  return memcmp(copy.leaf, zeros, length) ? intern_add(&images->nodes, &copy, length) : 0;
}

void image_read(const struct images *images, uint32_t image, uint64_t offset, void *bytes, uint64_t size) {
  assert(!size || (offset < IMAGE_SIZE && size <= IMAGE_SIZE - offset));
  if (size) read_node(images, image, IMAGE_SIZE, offset, bytes, size);
}

uint32_t image_write(struct images *images, uint32_t image, uint64_t offset, const void *bytes, uint64_t size) {
  assert(!size || (offset < IMAGE_SIZE && size <= IMAGE_SIZE - offset));
  return size ? write_node(images, image, IMAGE_SIZE, offset, bytes, size) : image;
}

// The node covers `span` bytes, and the offset and the result count from its first.
static uint64_t next_in_node(const struct images *images, uint32_t node, uint64_t span, uint64_t offset) {
  if (!node || span == LEAF) return node ? offset : span;
  const uint32_t *children = intern_get(&images->nodes, node).bytes;
  uint64_t part = span / FAN;
  for (uint64_t start = offset - offset % part; start < span; offset = start += part) {
    uint64_t found = next_in_node(images, children[start / part], part, offset - start);
    if (found < part) return start + found;
  }
  return span;
}

uint64_t image_next_data(const struct images *images, uint32_t image, uint64_t offset) {
  return offset < IMAGE_SIZE ? next_in_node(images, image, IMAGE_SIZE, offset) : IMAGE_SIZE;
}

static struct name name_node(struct images *images, uint32_t node) {
  struct bytes held = intern_get(&images->nodes, node);
  if (!node || held.size == LEAF) return name_of_bytes(held.bytes, held.size);
  struct name children[FAN];
  _Static_assert(sizeof children != LEAF && FAN * sizeof node != LEAF, "a leaf is known by its size");
  for (size_t i = 0; i < FAN; i++) children[i] = image_name(images, ((const uint32_t *)held.bytes)[i]);
  return name_of_list(children, FAN);
}

struct name image_name(struct images *images, uint32_t image) {
  return name_memoised(&images->names, image, name_node(images, image));
}
