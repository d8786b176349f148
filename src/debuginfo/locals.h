// Where the local variables of a frame lie, for each place in the code.
#ifndef AISLINN_DEBUGINFO_LOCALS_H
#define AISLINN_DEBUGINFO_LOCALS_H

#include "debuginfo/modules.h"
#include "debuginfo/shapes.h"
#include "protocol/buffers.h"

enum anchor { ANCHOR_NONE, ANCHOR_SP, ANCHOR_FP };

// An address, as an offset from one of a frame's registers.
struct position {
  enum anchor anchor;
  uint64_t offset;
};

struct local {
  const char *name;
  const struct shape *shape;
  struct position position;
};

// The variables that are in scope at one place, also those of inlined calls, if their addresses and sizes are certain.
struct layout {
  uint64_t pc;
  struct local *locals;
  size_t count;
};

// Owns the layouts, and borrows the rest. `tree` starts as NULL.
struct locals {
  struct modules *modules;
  struct shapes *shapes;
  void *tree;
};

void locals_free(struct locals *locals);
const struct layout *locals_at(struct locals *locals, uint64_t pc);
uint64_t local_address(const struct local *local, const struct frame *frame);

#endif
