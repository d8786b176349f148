// The files that Linux makes up, under /proc and /sys. Each is read once for a whole check, and the well-known ones
// that change from moment to moment are made steady, so that a replay reads them as its check did.
//
// /proc/self is the explorer's own folder. A rank supplies what is different in its own (protocol/files.h).
#ifndef AISLINN_FILES_KERNEL_H
#define AISLINN_FILES_KERNEL_H

#include <sys/stat.h>

#include "support/array.h"
#include "support/intern.h"

// Starts zeroed.
struct kernel {
  struct intern paths;
  ARRAY(struct bytes) texts; // by path, less 1; without bytes if the file can't be read
};

void kernel_free(struct kernel *kernel);

bool kernel_makes(const char *path);

// As lstat, but without what differs between runs.
int kernel_status(const char *path, struct stat *status);

// Whether the file can be read. Its bytes are the kernel's.
bool kernel_read(struct kernel *kernel, const char *path, struct bytes *text);

// Whether an entry of a folder is another name by which the rank knows /proc/self.
bool kernel_names_self(const char *folder, const char *entry, size_t length, int rank);

// Whether a listing leaves the entry out: other processes come and go.
bool kernel_hides(const char *folder, const char *entry);

#endif
