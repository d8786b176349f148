// Overlap of buffers, byte for byte along their datatypes.
#ifndef AISLINN_MPI_OVERLAP_H
#define AISLINN_MPI_OVERLAP_H

#include "mpi/buffers/buffer.h"

// Reports a byte that would be written twice.
void check_no_overlap(struct blocks blocks);

// Reports a byte that one call would both read and write.
void check_no_alias(struct blocks loaded, struct blocks stored);

#endif
