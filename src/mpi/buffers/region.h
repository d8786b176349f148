// The pieces of this rank's memory that windows expose.
#ifndef AISLINN_MPI_REGION_H
#define AISLINN_MPI_REGION_H

#include "mpi/calls/parameters.h"

// Memory of no bytes counts as a region too, but the explorer is not told.
void region_expose(struct window *window, void *address, int64_t size);

// Returns whether the window had a region at this address.
bool region_conceal(struct window *window, const void *address);

// With `tell` false the memory only goes back to the program, as it must when MPI ends.
void region_conceal_all(struct window *window, bool tell);

// Whether any of the bytes are exposed, by this window or for NULL by any.
bool region_overlaps(const struct window *window, uintptr_t first, uintptr_t end);

// Reads one patch from the reply.
void region_take_patch(void);

#endif
