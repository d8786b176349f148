// A session, from which groups and so communicators derive.
#ifndef AISLINN_MPI_SESSION_H
#define AISLINN_MPI_SESSION_H

#include "mpi/calls/object.h"

struct session {
  struct annotated base;
  struct pool *pool; // NULL while no buffer is attached
};

// Makes the session the call's subject.
struct session *check_session(MPI_Session handle, const char *name);

#endif
