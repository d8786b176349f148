// MPI's calls on files, for a rank that runs by itself. Its files are the real ones, and a node is a descriptor.
#ifndef AISLINN_MPI_STANDALONE_DISK_H
#define AISLINN_MPI_STANDALONE_DISK_H

#include "mpi/standalone/record.h"

void disk_perform(const struct record *io);

#endif
