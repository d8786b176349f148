// The synchronisation calls of windows: which may come when, and what each has to complete.
#ifndef AISLINN_MPI_EPOCH_H
#define AISLINN_MPI_EPOCH_H

#include "mpi/windows/window.h"

// The epoch in which an access to the target falls. Rejects the call if there is none.
enum epoch_kind epoch_of_access(struct window *window, int target);

// Such as "this rank holds a lock on it", or NULL if no epoch is open.
const char *epoch_describe_open(const struct window *window);

#endif
