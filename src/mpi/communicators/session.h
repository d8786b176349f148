// A session, from which groups and so communicators derive.
#ifndef AISLINN_MPI_SESSION_H
#define AISLINN_MPI_SESSION_H

#include "mpi/calls/object.h"

// A communicator that derives from a session and hasn't been disconnected. It holds a reference.
struct connection {
  struct connection *next;
  struct comm *comm;
};

struct session {
  struct annotated base;
  struct pool *pool;              // NULL while no buffer is attached
  struct connection *connections; // newest first
};

// Makes the session the call's subject.
struct session *check_session(MPI_Session handle, const char *name);

#endif
