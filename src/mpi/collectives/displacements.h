// Displacements that lead from a collective's buffer into another of the program's objects.
#ifndef AISLINN_MPI_DISPLACEMENTS_H
#define AISLINN_MPI_DISPLACEMENTS_H

#include "mpi/buffers/buffer.h"

// Ends the rank at such a block. All other faults are those of check_blocks.
void displacements_check(struct blocks blocks, bool store);

#endif
