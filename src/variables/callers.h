// The Fortran statement that has called MPI, and what it passes.
#ifndef AISLINN_VARIABLES_CALLERS_H
#define AISLINN_VARIABLES_CALLERS_H

#include "debuginfo/operands.h"
#include "variables/use.h"

struct caller {
  size_t frame, inlining;
  struct scopes scopes;
  struct source_form form;
  const struct statement *statement; // NULL unless the source shows this very call, and its arguments
  struct phrase arguments;
};

// Returns whether the call comes from Fortran with debug information.
bool callers_find(const struct use *use, struct caller *caller);

// An actual argument. Its text is empty, and its type unknown, if the source doesn't tell.
struct actual {
  struct phrase text;
  struct operand operand;
};

struct actual callers_read(const struct use *use, const struct caller *caller, struct phrase text);

// The one for the use's parameter.
struct actual callers_buffer(const struct use *use, const struct caller *caller);

#endif
