// Compares MPI buffers with the variables that the program's debug information has at their addresses.
#ifndef AISLINN_VARIABLES_VARIABLES_H
#define AISLINN_VARIABLES_VARIABLES_H

#include "debuginfo/places.h"
#include "findings/kinds.h"
#include "protocol/buffers.h"

struct variables *variables_open(struct places *places);
void variables_close(struct variables *variables);

struct buffer_use {
  const struct buffer_head *head;
  const struct frame *frames;
  size_t depth;
  const char *function, *parameter; // such as "MPI_Send" and "buf"
};

// Returns NULL if the buffer fits its variable, or if that can't be known. Otherwise sets *kind and returns a message
// that the caller frees. Cheap when the same question was asked before.
char *variables_check(struct variables *variables, const struct buffer_use *use, enum finding_kind *kind);

#endif
