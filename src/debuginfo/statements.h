// The statements of Fortran sources, in fixed and in free form. A call by reference leaves no trace of how many
// arguments it has, or of which kinds they are, but its text tells.
#ifndef AISLINN_DEBUGINFO_STATEMENTS_H
#define AISLINN_DEBUGINFO_STATEMENTS_H

#include "debuginfo/compilers.h"
#include "debuginfo/places.h"

// A line and those that continue it.
struct statement {
  int first_line, last_line;
  char *text;           // without blanks and comments, and with "" for each string
  bool is_interrupted;  // by a directive, so the compiler may have seen only a part
  bool may_have_macros; // its file is preprocessed
};

// Owns the statements, and reads each file once. Starts zeroed.
struct statements {
  void *tree;
};

void statements_free(struct statements *statements);

// NULL if the file can't be read, or has no statement at that line.
const struct statement *statements_at(struct statements *statements, const struct place *place,
                                      struct source_form form);

#endif
