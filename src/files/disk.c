#include "files/disk.h"

#include <dirent.h>
#include <limits.h>
#include <unistd.h>

#include "files/kernel.h"

void disk_free(struct disk *disk) {
  if (!disk->entries.count) return;
  intern_free(&disk->paths);
  intern_free(&disk->listings);
  free(disk->entries.items);
}

static struct stat status_now(const char *path) {
  struct stat status;
  return (kernel_makes(path) ? kernel_status : lstat)(path, &status) ? (struct stat){0} : status;
}

// Says whether it is new.
static bool find(struct disk *disk, const char *path, struct disk_entry **entry) {
  size_t count = disk->entries.count;
  if (!count) {
    intern_init(&disk->paths);
    intern_init(&disk->listings);
  }
  uint32_t id = intern_add(&disk->paths, path, strlen(path) + 1);
  array_extend(&disk->entries, id);
  *entry = &disk->entries.items[id - 1];
  return id > count;
}

static struct disk_entry *entry_at(struct disk *disk, const char *path) {
  struct disk_entry *entry;
  if (find(disk, path, &entry)) entry->status = status_now(path);
  return entry;
}

static const char *path_of(const struct disk *disk, const struct disk_entry *entry) {
  return intern_get(&disk->paths, (uint32_t)(entry - disk->entries.items) + 1).bytes;
}

struct stat disk_status(struct disk *disk, const char *path) {
  return entry_at(disk, path)->status;
}

void disk_note_asked(struct disk *disk, const char *path) {
  struct disk_entry *entry = entry_at(disk, path);
  disk->changes += !entry->is_asked;
  entry->is_asked = true;
}

struct bytes disk_list(struct disk *disk, const char *path) {
  struct disk_entry *entry = entry_at(disk, path);
  DIR *folder = entry->is_listed ? NULL : opendir(path);
  disk->changes += !entry->is_listed;
  entry->is_listed = true;
  if (folder) {
    struct text names;
    text_open(&names);
    for (const struct dirent *child; (child = readdir(folder));)
      if (strcmp(child->d_name, ".") && strcmp(child->d_name, ".."))
        fwrite(child->d_name, 1, strlen(child->d_name) + 1, names.out);
    closedir(folder);
    char *bytes = text_close(&names);
    entry->listing = intern_add(&disk->listings, bytes, names.size);
    free(bytes);
  }
  return intern_get(&disk->listings, entry->listing);
}

void disk_pack(const struct disk *disk, struct packer *packer) {
  pack_word(packer, (uint32_t)disk->entries.count);
  array_each(entry, &disk->entries) {
    pack_text(packer, path_of(disk, entry));
    pack_plain(packer, *entry);
    pack_bytes(packer, intern_get(&disk->listings, entry->listing));
  }
}

void disk_unpack(struct disk *disk, struct unpacker *unpacker) {
  for (uint32_t left = unpack_word(unpacker); left; left--) {
    struct disk_entry *entry;
    find(disk, unpack_text(unpacker), &entry);
    unpack_plain(unpacker, *entry);
    struct bytes listing = unpack_bytes(unpacker);
    entry->listing = intern_add(&disk->listings, listing.bytes, listing.size);
  }
}

static struct name name_now(const char *path) {
  char link[PATH_MAX];
  struct stat status = status_now(path);
  ssize_t length = S_ISLNK(status.st_mode) ? readlink(path, link, sizeof link) : -1;
  struct name contents = S_ISREG(status.st_mode) ? name_of_file(path) : (struct name){0};
  return NAME_OF(name_of_number(status.st_mode), length < 0 ? contents : name_of_bytes(link, (size_t)length));
}

static bool is_input(const struct disk *disk, const struct disk_entry *entry) {
  return entry->is_asked && !kernel_makes(path_of(disk, entry));
}

void disk_hash_contents(struct disk *disk) {
  array_each(entry, &disk->entries) {
    if (is_input(disk, entry) && name_equals(entry->contents, (struct name){0}))
      entry->contents = name_now(path_of(disk, entry));
  }
}

// A file that was only listed stays in the listing, and is as it is now for a rank that asks.
char *disk_find_change(struct disk *disk) {
  array_each(entry, &disk->entries) {
    const char *path = path_of(disk, entry);
    if (is_input(disk, entry) && !name_equals(entry->contents, name_now(path))) return alloc_format("'%s'", path);
    struct stat now = entry->is_asked || entry->is_listed ? entry->status : status_now(path);
    if (now.st_mode) entry->status = now;
  }
  return NULL;
}
