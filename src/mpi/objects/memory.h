// The memory that MPI allocates for the program. It comes from the program's heap, and so gets its checks.
#ifndef AISLINN_MPI_MEMORY_H
#define AISLINN_MPI_MEMORY_H

#include "mpi/calls/parameters.h"

// `free` undoes it.
void *memory_allocate(int64_t size, const struct info *info);

#endif
