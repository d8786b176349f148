#include "mpi/communicators/session.h"

#include "mpi/calls/arguments.h"

struct session *check_session(MPI_Session handle, const char *name) {
  struct session *session = check_handle(HANDLE_SESSION, handle, name);
  entry_choose_subject(&session->base.object, NULL);
  return session;
}
