// What the ranks have read of the world: the disk, standard input, and where libraries lie. States that a checkpoint
// has closed stay closed only while that is the same.
#ifndef AISLINN_FILES_INPUTS_H
#define AISLINN_FILES_INPUTS_H

#include "files/common.h"
#include "files/overlay.h"

void inputs_pack(const struct overlay *overlay, const struct common *common, struct packer *packer);

// Returns NULL, or the name of one that has changed, which the caller frees. Libraries get their places of before.
char *inputs_compare(struct common *common, struct unpacker *unpacker, struct watch *watch);

#endif
