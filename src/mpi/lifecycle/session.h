// Sessions, with the two process sets that the standard requires.
#ifndef AISLINN_MPI_SESSION_H
#define AISLINN_MPI_SESSION_H

#include "mpi/calls/object.h"
#include "mpi/messages/pool.h"

struct session {
  struct annotated base;
  struct pool pool;
};

#endif
