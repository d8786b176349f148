// A file that the rank opens is a stand-in in memory, so Linux keeps its offset, and nothing reaches the disk. Just
// before the rank reads from it, it gets the bytes that the rank read in the check.
#ifndef AISLINN_REPLAY_DESCRIPTORS_H
#define AISLINN_REPLAY_DESCRIPTORS_H

#include "replay/linux.h"
#include "world/status.h"

extern const struct trap descriptors_traps[];

// Replaces standard input.
void descriptors_start(void);

// Returns a new descriptor, or an error.
long descriptors_open(enum open_kind kind, const struct file_reply *file, const char *name, long flags);

long descriptors_status(long descriptor, uintptr_t status);

#endif
