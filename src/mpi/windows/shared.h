// The memory of a window that several ranks share. Each has a mirror of all of it, which the model keeps up to date:
// a program without races can't tell.
#ifndef AISLINN_MPI_WINDOWS_SHARED_H
#define AISLINN_MPI_WINDOWS_SHARED_H

#include "mpi/objects/info.h"
#include "mpi/windows/window.h"

// A collective on the communicator. Allocates and exposes the mirror, and returns this rank's own part.
void *shared_allocate(struct window *window, struct comm *comm, int64_t size, const struct info *info);

// Once all have stopped using it.
void shared_free(struct window *window);

#endif
