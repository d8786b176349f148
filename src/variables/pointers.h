// The program's pointers into heap blocks, with the types that its debug information gives them.
#ifndef AISLINN_VARIABLES_POINTERS_H
#define AISLINN_VARIABLES_POINTERS_H

#include "debuginfo/lengths.h"
#include "variables/use.h"

struct pointer {
  uint64_t value;
  const struct shape *target; // NULL for void. For a pointer to arrays, their element
  char *name;                 // as the program would write it
  bool is_parameter;
  struct declaration declaration; // if it is one of Fortran
};

struct pointers {
  ARRAY(struct pointer) all;
  ARRAY(const struct shape *) lost; // the targets of pointer variables whose values were optimised away
  bool has_unknown;                 // a word outside the stack points into the buffer's block, and has no known type
};

struct pointers pointers_find(const struct use *use, const struct buffer_key *key, const struct link *links,
                              size_t count);
void pointers_free(struct pointers *pointers);

// Whether the block may hold an array of the pointer's target, and not a larger object that starts with one.
bool pointers_may_repeat(const struct use *use, const struct pointer *pointer, uint64_t block_end);

#endif
