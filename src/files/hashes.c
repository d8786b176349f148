#include "files/hashes.h"

struct name hashes_of_name(const struct overlay *overlay, uint32_t name) {
  const char *path = overlay_name(overlay, name)->path;
  return name_of_bytes(path, strlen(path));
}

struct name hashes_of_node(const struct overlay *overlay, uint32_t node) {
  if (node == NO_NODE) return name_of_list(NULL, 0);
  const uint32_t *made = tuples_get(&overlay->nodes, node);
  return NAME_OF(hashes_of_name(overlay, made[0]), name_of_number(made[1]));
}

// Each of these three is 0 for what the state hasn't changed.
static struct name hash_placement(const struct overlay *overlay, uint32_t name, const void *entry) {
  uint32_t word = *(const uint32_t *)entry;
  return word ? NAME_OF(hashes_of_name(overlay, name), hashes_of_node(overlay, word - 1)) : (struct name){0};
}

static struct name hash_value(const struct overlay *overlay, uint32_t node, const void *entry) {
  _Static_assert(sizeof(struct file_node) == 24, "a new member that is an id must be hashed by what it stands for");
  struct file_node value = *(const struct file_node *)entry;
  if (!memcmp(&value, &(struct file_node){0}, sizeof value)) return (struct name){0};
  struct name contents = image_name(overlay->images, value.contents);
  value.contents = 0;
  return NAME_OF(hashes_of_node(overlay, node), contents, name_of_bytes(&value, sizeof value));
}

static struct name hash_pointer(const struct overlay *overlay, uint32_t pointer, const void *entry) {
  uint64_t value = *(const uint64_t *)entry;
  if (!value) return (struct name){0};
  return NAME_OF(name_of_bytes(tuples_get(&overlay->pointers, pointer), sizeof(uint64_t)), name_of_number(value));
}

// One of the arrays in an image of changes.
struct section {
  uint64_t offset;
  size_t count, size;
  struct name (*hash)(const struct overlay *overlay, uint32_t index, const void *entry);
};

static struct name hash_section(const struct overlay *overlay, uint32_t changes, struct section section) {
  name_list hashes = {0};
  for (uint64_t index = 0; index < section.count; index++) {
    uint64_t data = image_next_data(overlay->images, changes, section.offset + index * section.size);
    index = (data - section.offset) / section.size;
    if (index >= section.count) break;
    union {
      uint32_t word;
      struct file_node value;
      uint64_t pointer;
    } entry;
    image_read(overlay->images, changes, section.offset + index * section.size, &entry, section.size);
    struct name hash = section.hash(overlay, (uint32_t)index, &entry);
    if (!name_equals(hash, (struct name){0})) array_push(&hashes, hash);
  }
  struct name hash = name_of_set(hashes.items, hashes.count);
  free(hashes.items);
  return hash;
}

struct name hashes_of_changes(const struct overlay *overlay, uint32_t changes) {
  struct section names = {0, overlay->names.count, sizeof(uint32_t), hash_placement},
                 nodes = {OVERLAY_NODES_OFFSET, overlay->nodes.count, sizeof(struct file_node), hash_value},
                 pointers = {OVERLAY_POINTERS_OFFSET, overlay->pointers.count, sizeof(uint64_t), hash_pointer};
  return NAME_OF(hash_section(overlay, changes, names), hash_section(overlay, changes, nodes),
                 hash_section(overlay, changes, pointers));
}

uint32_t hashes_name_alias(struct overlay *overlay, uint32_t name) {
  return aliases_give(&overlay->name_aliases, name, hashes_of_name(overlay, name));
}

uint32_t hashes_node_alias(struct overlay *overlay, uint32_t node) {
  return node ? aliases_give(&overlay->node_aliases, node, hashes_of_node(overlay, node)) : 0;
}

uint32_t hashes_aliased_node(const struct overlay *overlay, uint32_t alias) {
  uint32_t node = aliases_owner(&overlay->node_aliases, alias);
  assert(node || !alias);
  return node;
}
