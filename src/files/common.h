// What the passes of a check have in common, since it can be had only once. In a divided search the explorers get
// copies of the lead's.
#ifndef AISLINN_FILES_COMMON_H
#define AISLINN_FILES_COMMON_H

#include "files/disk.h"
#include "files/input.h"
#include "files/kernel.h"
#include "files/slots.h"
#include "protocol/parcel.h"

// Zeroed, it is an empty original.
struct common {
  struct input input;
  struct kernel kernel;
  struct disk disk;
  slot_ranges libraries;
  bool is_copy;
  bool is_lacking; // a copy was asked for what only the original can add
};

void common_free(struct common *common);

// The answers to FILE_INPUT and FILE_PLACE.
int64_t common_read_input(struct common *common, struct file_call *call, struct watch *watch);
int64_t common_place_library(struct common *common, struct file_call *call);

void common_pack(const struct common *common, struct packer *packer);
void common_unpack(struct common *empty, struct unpacker *unpacker);

// For a checkpoint. The resumed check sees the world as the first did. Its original, which is still empty, returns the
// name of an input that has changed, which the caller frees; or NULL.
void common_bequeath(struct common *common, struct packer *packer);
char *common_inherit(struct common *empty, struct unpacker *unpacker, struct watch *watch);

// Rises with what that would pack.
uint64_t common_measure(const struct common *common);

#endif
