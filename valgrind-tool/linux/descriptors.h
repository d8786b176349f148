// The rank's file descriptors, and the system calls on them that move no data.
#ifndef AISLINN_TOOL_DESCRIPTORS_H
#define AISLINN_TOOL_DESCRIPTORS_H

#include "linux/handlers.h"
#include "world/status.h"

enum { MOST_DESCRIPTORS = 1024 };

// Shared by the descriptors that are duplicates of one another.
struct open_file {
  enum open_kind kind;
  uint32_t flags, node, references;
  uint64_t offset;
  char *path;
  bool on_disk; // as it was when it was opened
};

extern const struct syscall_row descriptors_syscalls[];

void descriptors_boot(void);

// Returns the descriptor, or an error. The path is copied.
long descriptors_open(struct open_file file);

// NULL if it isn't open. Changes need EDIT.
struct open_file *descriptors_find(int descriptor);

long descriptors_status(int descriptor, Addr status);

#endif
