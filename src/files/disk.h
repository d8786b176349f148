// What a check has seen of the real disk, apart from the contents of files. Each path is looked at once, so that all
// passes and explorers see the same, although reports, logs and checkpoints come and go beside the program.
#ifndef AISLINN_FILES_DISK_H
#define AISLINN_FILES_DISK_H

#include <sys/stat.h>

#include "protocol/parcel.h"
#include "support/name.h"

struct disk_entry {
  struct stat status; // with mode 0 if there is nothing
  bool is_asked;      // a rank has named it, and not only listed its folder
  bool is_listed;
  uint32_t listing;
  struct name contents; // of one that is asked for, once a checkpoint has needed that
};

// Zeroed, it is empty.
struct disk {
  struct intern paths, listings;
  ARRAY(struct disk_entry) entries; // by path, less 1
  uint64_t changes;
};

void disk_free(struct disk *disk);

// As lstat.
struct stat disk_status(struct disk *disk, const char *path);
void disk_note_asked(struct disk *disk, const char *path);

// The names in a folder, each with its zero byte.
struct bytes disk_list(struct disk *disk, const char *path);

void disk_pack(const struct disk *disk, struct packer *packer);
void disk_unpack(struct disk *disk, struct unpacker *unpacker);

// For a checkpoint, before it is packed.
void disk_hash_contents(struct disk *disk);

// After one is unpacked. Returns a path that was asked for and has changed since, or NULL; the caller frees it.
char *disk_find_change(struct disk *disk);

#endif
