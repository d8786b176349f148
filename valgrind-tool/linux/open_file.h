// What a file descriptor stands for.
#ifndef AISLINN_TOOL_OPEN_FILE_H
#define AISLINN_TOOL_OPEN_FILE_H

#include "linux/handlers.h"
#include "world/status.h"

// Shared by the descriptors that are duplicates of one another.
struct open_file {
  enum open_kind kind;
  uint32_t flags, node, references;
  uint64_t offset;
  char *path;
  bool on_disk; // as it was when it was opened
};

#endif
