// Copies, in our form, of what the program's pointers lead to. The implementation works on these, and what it has
// written goes back to the program before each wait and at the end, so that states merge as they do in C.
#ifndef AISLINN_MPI_STAND_INS_H
#define AISLINN_MPI_STAND_INS_H

#include "mpi/bindings/binding.h"
#include "mpi/calls/entry.h"

// Room for one argument's stand-in, which lasts until stand_ins_free.
struct stand_in_room {
  struct stand_in head;
  const struct argument *argument;
  int64_t count;
  union {
    int64_t number;
    MPI_Status status;
  } single;
};

// The size of one integer or handle in the program.
size_t stand_in_width(const struct argument *argument);

// Makes `ours` point to a stand-in of `count` elements, if their form differs from ours.
void stand_in_provide(struct stand_in_room *room, struct argument *argument, int64_t count);

// Those of the call in progress.
void stand_ins_free(void);

#endif
