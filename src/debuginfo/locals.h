// The local variables of a frame, for each place in the code.
#ifndef AISLINN_DEBUGINFO_LOCALS_H
#define AISLINN_DEBUGINFO_LOCALS_H

#include "debuginfo/compilers.h"
#include "debuginfo/shapes.h"
#include "debuginfo/unwinding.h"

// A DWARF expression. It has no operations where the variable was optimised away.
struct expression {
  Dwarf_Attribute attribute;
  Dwarf_Op *operations;
  size_t count;
  uint64_t object; // the address of the descriptor that it is about, or 0
};

// That of an attribute, at an address in the file.
struct expression expression_of(Dwarf_Die *entry, unsigned name, uint64_t pc);

struct local {
  const char *name; // NULL for one that the compiler has made
  const struct shape *shape;
  struct expression location;
  Dwarf_Die entry;
  Dwarf_Die scope;    // the block or function that declares it
  Dwarf_Die function; // which may be an inlined call
  size_t inlining;    // how many inlined calls it is in: an index into places_at
  bool in_scope;
  bool stays; // has one location in all of its scope
};

static inline bool local_is_parameter(const struct local *local) {
  Dwarf_Die entry = local->entry;
  return dwarf_tag(&entry) == DW_TAG_formal_parameter;
}

struct layout {
  uint64_t pc;
  struct module *module; // NULL if the code is in none
  struct unwinding unwinding;

  bool is_described; // by debug information; the rest is zero otherwise
  bool is_fortran;
  Dwarf_Die function;
  Dwarf_Die call; // the entry of the call at this place; its addr is NULL if there is none
  struct liberties liberties;
  struct expression frame_base;
  uint64_t fixed_size; // with liberties.ignores_pushes: see unwinding_fixed_size
  // Those in scope, also of inlined calls. With liberties.merges_calls, also the others that stay in memory.
  ARRAY(struct local) locals;
};

// Owns the layouts, and borrows the rest. `tree` starts as NULL.
struct locals {
  struct modules *modules;
  struct shapes *shapes;
  pid_t worker; // that has mapped the code which is asked for
  void *tree;
};

void locals_free(struct locals *locals);
const struct layout *locals_at(struct locals *locals, uint64_t pc);

#endif
