// Cartesian topologies, with ranks in row-major order.
#ifndef AISLINN_MPI_CARTESIAN_H
#define AISLINN_MPI_CARTESIAN_H

#include "mpi/topologies/topology.h"

// For each dimension the one below and the one above, which may be MPI_PROC_NULL.
struct neighbors cartesian_neighbors(const struct comm *comm);

#endif
