// Error handlers. A subject is the communicator, window or session that a call is about, or NULL.
#ifndef AISLINN_MPI_ERRHANDLER_H
#define AISLINN_MPI_ERRHANDLER_H

#include "mpi/calls/object.h"

// Whether a call goes on after an error, and returns its code.
bool errhandler_returns(struct object *subject);

// Calls the program's handler, if the subject has one.
void errhandler_notify(struct object *subject, int code);

void errhandler_require_kind(const struct errhandler *errhandler, enum handle_kind kind);

#endif
