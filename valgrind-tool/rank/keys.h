// Names a place in the code by its file's name and its offset there, so that it is the same wherever that is loaded.
#ifndef AISLINN_TOOL_KEYS_H
#define AISLINN_TOOL_KEYS_H

#include "base/base.h"

struct file_place {
  const char *path; // empty if the code is in no file
  uint64_t offset;
};

struct file_place keys_place(Addr pc);

// Never 0. If two places share one, a lesson only covers more than it must.
uint32_t keys_of(Addr pc);

#endif
