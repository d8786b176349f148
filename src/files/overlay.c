#include "files/overlay.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "support/invariant.h"

enum { BUFFER_SIZE = 1 << 16 };

static uint32_t add_name(struct overlay *overlay, uint32_t parent, char *path) {
  uint32_t name = intern_add(&overlay->paths, path, strlen(path)) - 1;
  if (name < overlay->names.count) {
    free(path);
    return name;
  }
  struct file_name added = {.parent = parent, .path = path, .last = strrchr(path, '/') + 1};
  bool reachable = name == ROOT_NAME || S_ISDIR(overlay_name(overlay, parent)->disk.st_mode);
  if (reachable) added.disk = disk_status(overlay->disk, path);
  array_push(&overlay->names, added);
  if (name != ROOT_NAME) array_push(&overlay_name(overlay, parent)->children, name);
  return name;
}

void overlay_init(struct overlay *overlay, struct images *images, struct kernel *kernel, struct disk *disk) {
  *overlay = (struct overlay){.images = images, .kernel = kernel, .disk = disk};
  intern_init(&overlay->paths);
  tuples_init(&overlay->nodes, 2);
  tuples_init(&overlay->pointers, 2);
  aliases_init(&overlay->name_aliases);
  aliases_init(&overlay->node_aliases);
  tuples_add(&overlay->nodes, (uint32_t[]){UINT32_MAX, 0});
  add_name(overlay, ROOT_NAME, alloc_format("/"));
}

void overlay_free(struct overlay *overlay) {
  array_each(name, &overlay->names) {
    free(name->path);
    free(name->children.items);
  }
  free(overlay->names.items);
  intern_free(&overlay->paths);
  tuples_free(&overlay->nodes);
  tuples_free(&overlay->pointers);
  aliases_free(&overlay->name_aliases);
  aliases_free(&overlay->node_aliases);
}

static uint32_t add_child(struct overlay *overlay, uint32_t parent, const char *last, size_t length) {
  const char *folder = parent == ROOT_NAME ? "" : overlay_name(overlay, parent)->path;
  return add_name(overlay, parent, alloc_format("%s/%.*s", folder, (int)length, last));
}

uint32_t overlay_child(struct overlay *overlay, uint32_t parent, const char *last, size_t length) {
  uint32_t child = add_child(overlay, parent, last, length);
  struct file_name *name = overlay_name(overlay, child);
  if (!name->asked && S_ISDIR(overlay_name(overlay, parent)->disk.st_mode)) disk_note_asked(overlay->disk, name->path);
  name->asked = true;
  return child;
}

static void list_disk(struct overlay *overlay, uint32_t folder) {
  struct file_name *name = overlay_name(overlay, folder);
  struct bytes names =
      name->listed || !S_ISDIR(name->disk.st_mode) ? (struct bytes){0} : disk_list(overlay->disk, name->path);
  name->listed = true;
  for (size_t at = 0, length; at < names.size; at += length + 1) {
    const char *last = (const char *)names.bytes + at;
    add_child(overlay, folder, last, length = strlen(last));
  }
}

static int compare_names(const void *left, const void *right, void *overlay) {
  return strcmp(overlay_name(overlay, *(const uint32_t *)left)->last,
                overlay_name(overlay, *(const uint32_t *)right)->last);
}

words overlay_list(struct overlay *overlay, uint32_t folder) {
  list_disk(overlay, folder);
  words present = {0};
  array_each(child, &overlay_name(overlay, folder)->children) {
    if (kernel_hides(overlay_name(overlay, folder)->path, overlay_name(overlay, *child)->last)) continue;
    if (overlay_find(overlay, *child)) array_push(&present, *child);
  }
  if (present.count) qsort_r(present.items, present.count, sizeof *present.items, compare_names, overlay);
  return present;
}

static uint32_t disk_node(struct overlay *overlay, uint32_t name) {
  return overlay_name(overlay, name)->disk.st_mode ? tuples_add(&overlay->nodes, (uint32_t[]){name, 0}) : NO_NODE;
}

uint32_t overlay_find(struct overlay *overlay, uint32_t name) {
  uint32_t word;
  image_read(overlay->images, *overlay->changes, name * sizeof word, &word, sizeof word);
  return word ? word - 1 : disk_node(overlay, name);
}

void overlay_place(struct overlay *overlay, uint32_t name, uint32_t node) {
  uint32_t word = node == disk_node(overlay, name) ? 0 : node + 1;
  *overlay->changes = image_write(overlay->images, *overlay->changes, name * sizeof word, &word, sizeof word);
}

const struct file_name *overlay_origin(const struct overlay *overlay, uint32_t node) {
  const uint32_t *tuple = tuples_get(&overlay->nodes, node);
  return tuple[1] ? NULL : overlay_name(overlay, tuple[0]);
}

const char *overlay_node_path(const struct overlay *overlay, uint32_t node) {
  return overlay_name(overlay, tuples_get(&overlay->nodes, node)[0])->path;
}

static bool load(struct overlay *overlay, struct file_name *name) {
  int file = name->loaded ? -1 : open(name->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return name->loaded;
  char *buffer = alloc_zeroed(BUFFER_SIZE, 1);
  uint64_t size = 0;
  ssize_t part = 1;
  for (; size <= OVERLAY_LARGEST_CHANGED && (part = read(file, buffer, BUFFER_SIZE)) > 0; size += part)
    name->contents = image_write(overlay->images, name->contents, size, buffer, part);
  free(buffer);
  close(file);
  if (!part) name->disk.st_size = (off_t)size;
  name->loaded = !part;
  return name->loaded;
}

static void set_contents(struct overlay *overlay, struct file_name *name, struct bytes contents) {
  name->contents = image_write(overlay->images, 0, 0, contents.bytes, contents.size);
  name->disk.st_size = (off_t)contents.size;
  name->loaded = true;
}

// The kernel doesn't know the size of these before they are read.
static void load_if_made_up(struct overlay *overlay, struct file_name *name) {
  struct bytes contents;
  if (name->loaded || !S_ISREG(name->disk.st_mode) || !kernel_makes(name->path)) return;
  if (kernel_read(overlay->kernel, name->path, &contents)) set_contents(overlay, name, contents);
}

uint32_t overlay_supply(struct overlay *overlay, uint32_t name, struct bytes contents) {
  char last[sizeof "18446744073709551615"];
  uint64_t hash = XXH3_64bits(contents.bytes, contents.size);
  uint32_t version = overlay_child(overlay, name, last, snprintf(last, sizeof last, "%" PRIu64, hash));
  struct file_name *made = overlay_name(overlay, version);
  if (!made->loaded) {
    made->disk = (struct stat){.st_mode = S_IFREG | S_IRUSR | S_IRGRP | S_IROTH, .st_ino = hash >> 1};
    set_contents(overlay, made, contents);
  }
  return disk_node(overlay, version);
}

// Its mode is 0 if the state has the disk's.
static struct file_node changed_node(const struct overlay *overlay, uint32_t node) {
  struct file_node value;
  image_read(overlay->images, *overlay->changes, OVERLAY_NODES_OFFSET + node * sizeof value, &value, sizeof value);
  return value;
}

uint32_t overlay_mode(const struct overlay *overlay, uint32_t node) {
  uint32_t mode = changed_node(overlay, node).mode;
  const struct file_name *origin = overlay_origin(overlay, node);
  return mode || !origin ? mode : origin->disk.st_mode;
}

struct file_node overlay_get(struct overlay *overlay, uint32_t node) {
  struct file_node value = changed_node(overlay, node);
  struct file_name *origin = (struct file_name *)overlay_origin(overlay, node);
  if (value.mode || !origin) return value;
  load_if_made_up(overlay, origin);
  return (struct file_node){.mode = origin->disk.st_mode, .size = (uint64_t)origin->disk.st_size};
}

void overlay_set(struct overlay *overlay, uint32_t node, struct file_node value) {
  *overlay->changes =
      image_write(overlay->images, *overlay->changes, OVERLAY_NODES_OFFSET + node * sizeof value, &value, sizeof value);
}

static uint32_t made_node(struct overlay *overlay, uint32_t name, uint32_t number) {
  return tuples_add(&overlay->nodes, (uint32_t[]){name, number});
}

// A node outlives its name, since a rank may have it open. So a new one is the first that this state hasn't used.
static uint32_t unused_node(struct overlay *overlay, uint32_t name) {
  uint32_t used = 0, unused = 1;
  for (; overlay_get(overlay, made_node(overlay, name, unused)).mode; unused *= 2) used = unused;
  while (used + 1 < unused) {
    uint32_t middle = used + (unused - used) / 2;
    if (overlay_get(overlay, made_node(overlay, name, middle)).mode)
      used = middle;
    else
      unused = middle;
  }
  return made_node(overlay, name, unused);
}

uint32_t overlay_create(struct overlay *overlay, uint32_t name, uint32_t mode) {
  uint32_t node = unused_node(overlay, name);
  overlay_set(overlay, node, (struct file_node){.mode = mode, .changed = true});
  overlay_place(overlay, name, node);
  return node;
}

ssize_t overlay_link_text(struct overlay *overlay, uint32_t node, char text[PATH_MAX]) {
  const struct file_name *origin = overlay_origin(overlay, node);
  struct file_node value = overlay_get(overlay, node);
  ssize_t length = origin ? readlink(origin->path, text, PATH_MAX - 1) : (ssize_t)value.size;
  assert(length < PATH_MAX);
  if (!origin) image_read(overlay->images, value.contents, 0, text, value.size);
  text[length < 0 ? 0 : length] = 0;
  return length < 0 ? -errno : length;
}

uint64_t overlay_advance(struct overlay *overlay, uint64_t pointer, uint64_t amount) {
  uint32_t id = tuples_add(&overlay->pointers, (uint32_t[]){(uint32_t)pointer, (uint32_t)(pointer >> 32)});
  uint64_t before, offset = OVERLAY_POINTERS_OFFSET + id * sizeof before;
  image_read(overlay->images, *overlay->changes, offset, &before, sizeof before);
  *overlay->changes =
      image_write(overlay->images, *overlay->changes, offset, &(uint64_t){before + amount}, sizeof before);
  return before;
}

static bool read_disk(const char *path, uint64_t offset, char *bytes, uint64_t size) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  for (ssize_t part; size && (part = pread(file, bytes, size, (off_t)offset)) > 0; size -= part) {
    bytes += part;
    offset += part;
  }
  close(file);
  return !size;
}

bool overlay_read(struct overlay *overlay, uint32_t node, uint64_t offset, void *bytes, uint64_t size) {
  struct file_node value = overlay_get(overlay, node);
  const struct file_name *origin = overlay_origin(overlay, node);
  if (!value.changed && !origin->loaded) return read_disk(origin->path, offset, bytes, size);
  image_read(overlay->images, value.changed ? value.contents : origin->contents, offset, bytes, size);
  return true;
}

static bool make_changeable(struct overlay *overlay, uint32_t node, struct file_node *value) {
  if (value->changed) return true;
  struct file_name *origin = (struct file_name *)overlay_origin(overlay, node);
  if (value->size > OVERLAY_LARGEST_CHANGED || (value->size && !load(overlay, origin))) return false;
  value->contents = value->size ? origin->contents : 0;
  value->changed = true;
  return true;
}

bool overlay_write(struct overlay *overlay, uint32_t node, uint64_t offset, struct bytes data) {
  struct file_node value = overlay_get(overlay, node);
  if (offset >= IMAGE_SIZE - data.size || !make_changeable(overlay, node, &value)) return false;
  value.contents = image_write(overlay->images, value.contents, offset, data.bytes, data.size);
  if (offset + data.size > value.size) value.size = offset + data.size;
  overlay_set(overlay, node, value);
  return true;
}

bool overlay_resize(struct overlay *overlay, uint32_t node, uint64_t size) {
  struct file_node value = overlay_get(overlay, node);
  if (!size) value = (struct file_node){.mode = value.mode, .changed = true, .mapper = value.mapper};
  if (size >= IMAGE_SIZE || !make_changeable(overlay, node, &value)) return false;
  if (size < value.size) value.contents = image_write(overlay->images, value.contents, size, NULL, value.size - size);
  value.size = size;
  overlay_set(overlay, node, value);
  return true;
}
