// The file system that the ranks see: the real disk, which is only read, under the changes that a state holds.
//
// A name is a place in the tree of folders, and a node is a file, folder or link. Both are numbered once for all
// states. A state's changes are an image that says what is at each name, and what each node holds.
#ifndef AISLINN_FILES_OVERLAY_H
#define AISLINN_FILES_OVERLAY_H

#include <limits.h>
#include <sys/stat.h>

#include "files/aliases.h"
#include "files/disk.h"
#include "files/kernel.h"
#include "support/image.h"
#include "support/tuples.h"

enum { ROOT_NAME = 0, NO_NODE = 0 };

// In the image of changes: a word for each name, which is 0 or 1 + its node; then a struct file_node for each node;
// then the value of each shared file pointer.
#define OVERLAY_NODES_OFFSET ((uint64_t)1 << 36)
#define OVERLAY_POINTERS_OFFSET ((uint64_t)1 << 40)

// Larger files can be read, but not changed.
#define OVERLAY_LARGEST_CHANGED ((uint64_t)1 << 30)

struct file_name {
  uint32_t parent;
  char *path;
  const char *last; // its last part
  words children;   // that any state has had or asked for
  bool listed;      // the disk's are among them
  bool asked;       // by a rank
  struct stat disk; // with mode 0 if the disk has nothing here
  bool loaded;      // `contents` holds the disk's
  uint32_t contents;
};

struct file_node {
  uint32_t mode;
  uint32_t changed; // otherwise the contents are the disk's
  uint32_t contents;
  uint32_t mapper; // 1 + the rank that can write to it through memory, or 0
  uint64_t size;
};

struct overlay {
  struct images *images;
  struct kernel *kernel;
  struct disk *disk;
  uint32_t *changes; // of the state in which a call is being answered
  struct intern paths;
  ARRAY(struct file_name) names; // by path, less 1
  struct tuples nodes;           // the name at which it was made; 0 for the disk's, or which one made there it is
  struct tuples pointers;        // the names of the shared file pointers
  struct aliases name_aliases, node_aliases;
};

void overlay_init(struct overlay *overlay, struct images *images, struct kernel *kernel, struct disk *disk);
void overlay_free(struct overlay *overlay);

// Valid until the next name is made.
static inline struct file_name *overlay_name(const struct overlay *overlay, uint32_t name) {
  return &overlay->names.items[name];
}

uint32_t overlay_child(struct overlay *overlay, uint32_t parent, const char *last, size_t length);

// The names in a folder at which there is a node, in alphabetical order. The caller frees them.
words overlay_list(struct overlay *overlay, uint32_t folder);

uint32_t overlay_find(struct overlay *overlay, uint32_t name);
void overlay_place(struct overlay *overlay, uint32_t name, uint32_t node);
uint32_t overlay_create(struct overlay *overlay, uint32_t name, uint32_t mode);

// A node that no name leads to, with the contents that a rank has supplied for a name.
uint32_t overlay_supply(struct overlay *overlay, uint32_t name, struct bytes contents);

// The disk's entry that a node comes from, or NULL.
const struct file_name *overlay_origin(const struct overlay *overlay, uint32_t node);

// The path at which a node was made.
const char *overlay_node_path(const struct overlay *overlay, uint32_t node);

// Unlike overlay_get, this reads no file of the kernel's.
uint32_t overlay_mode(const struct overlay *overlay, uint32_t node);

struct file_node overlay_get(struct overlay *overlay, uint32_t node);
void overlay_set(struct overlay *overlay, uint32_t node, struct file_node value);

// Returns the length of a symbolic link's text, or minus an error number.
ssize_t overlay_link_text(struct overlay *overlay, uint32_t node, char text[PATH_MAX]);

// Adds to the shared file pointer of this name, and returns what it was.
uint64_t overlay_advance(struct overlay *overlay, uint64_t pointer, uint64_t amount);

// The range must lie within the file. These return false if the disk fails, or the file is too large.
bool overlay_read(struct overlay *overlay, uint32_t node, uint64_t offset, void *bytes, uint64_t size);
bool overlay_write(struct overlay *overlay, uint32_t node, uint64_t offset, struct bytes data);
bool overlay_resize(struct overlay *overlay, uint32_t node, uint64_t size);

#endif
