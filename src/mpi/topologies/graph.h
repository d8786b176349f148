// Graph topologies, whole and distributed.
#ifndef AISLINN_MPI_GRAPH_H
#define AISLINN_MPI_GRAPH_H

#include "mpi/topologies/topology.h"

// This rank's, in either kind of graph.
struct neighbors graph_sources(const struct comm *comm);
struct neighbors graph_destinations(const struct comm *comm);

#endif
