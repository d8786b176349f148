// Puts, gets and accumulates. Each is a request, hidden unless the program asks for it, until it is locally complete.
#ifndef AISLINN_MPI_ACCESS_H
#define AISLINN_MPI_ACCESS_H

#include "mpi/requests/request.h"
#include "mpi/windows/window.h"

// Completes this rank's accesses to the marked ranks of a window, together with another request unless that is NULL.
// Returns their number.
size_t access_await(struct window *window, const bool *targets, struct request *other);

#endif
