// The shared pointer of a file. Its positions count etypes.
#ifndef AISLINN_MPI_POINTERS_H
#define AISLINN_MPI_POINTERS_H

#include "mpi/files/file.h"

// All ranks must do so in the same collective call.
void pointers_set_shared(struct file *file, int64_t position);

// These move it, and return where this rank's part begins. In the second, all ranks take turns by their numbers.
int64_t pointers_advance_shared(struct file *file, int64_t etypes);
int64_t pointers_advance_in_order(struct file *file, struct join *join, int64_t etypes);

#endif
