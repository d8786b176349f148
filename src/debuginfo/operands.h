// The types of Fortran's expressions, from their text and from what their names mean.
#ifndef AISLINN_DEBUGINFO_OPERANDS_H
#define AISLINN_DEBUGINFO_OPERANDS_H

#include "debuginfo/scopes.h"

struct operand {
  const struct shape *type; // of an element; NULL if it is unknown
  Dwarf_Die variable;       // that it is, or is a part of; its addr is NULL for any other value
  uint64_t length;          // of an array constructor, if that is known; else 0
  bool is_whole;            // that variable, without subscripts or components
  bool is_scalar;           // surely
  bool is_section;          // surely: several elements of an array, by subscripts or by a component
  bool has_unknown_name;    // which may be a macro
};

// It borrows all that it points to.
struct context {
  const struct scopes *scopes;
  struct shapes *shapes;
  struct source_form form;
};

struct operand operands_read(const struct context *context, struct phrase text);

#endif
