// Asks the text of a source file what the debug information of optimised code leaves open. A file that can't be read
// gives the answer that proves nothing.
#ifndef AISLINN_DEBUGINFO_SOURCES_H
#define AISLINN_DEBUGINFO_SOURCES_H

#include "debuginfo/places.h"

// The caller frees it. NULL if it isn't a plain file.
char *sources_read(const char *path);

// Whether the arguments of the call at a place name a variable; with `by_address`, behind a &.
bool sources_call_names(const struct place *call, const char *variable, bool by_address);

// Which argument of the call at a place, from 0, is just the variable or with `by_address` its address; or -1.
int sources_argument_position(const struct place *call, const char *callee, const char *variable, bool by_address);

typedef bool name_test(const void *context, const char *name);

// A variable's block, from its declaration on.
struct block_text {
  const struct place *declaration;
  const char *variable;
  bool is_parameter;
  int from_line; // 0 for the declaration's
};

// Whether `is_harmless` holds for each name that the block may call once it has come to its `from_line`.
bool sources_calls_are(struct block_text block, name_test *is_harmless, const void *context);

#endif
