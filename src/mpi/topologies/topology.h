// The topologies of communicators.
#ifndef AISLINN_MPI_TOPOLOGY_H
#define AISLINN_MPI_TOPOLOGY_H

#include "mpi/collectives/join.h"

// One block of memory, with two arrays whose meaning depends on the kind:
//   MPI_CART        the dimensions; whether each is periodic
//   MPI_GRAPH       the index; the edges
//   MPI_DIST_GRAPH  the sources, then their weights; the destinations, then theirs
struct topology {
  int kind;
  bool weighted;
  int counts[2];
  int values[];
};

static inline int *topology_array(const struct topology *topology, int which) {
  return (int *)topology->values + (which ? topology->counts[0] : 0);
}

// The arrays are copied unless they are NULL.
struct topology *topology_new(int kind, const int *first, int first_count, const int *second, int second_count);
struct topology *topology_copy(const struct topology *topology);

// This rank's number in a topology of the first `size` ranks, or MPI_UNDEFINED. If it may reorder them, the contrary
// platform moves each rank down by one.
int topology_rank(const struct comm *parent, int size, bool may_reorder);

// Runs a constructor's join, and gives the first `size` ranks a communicator with the topology. Takes the topology.
MPI_Comm topology_create(struct join *join, int size, bool may_reorder, struct topology *topology);

// This rank's, in the order of the neighbourhood collectives. They last until the call returns.
struct neighbors {
  const int *ranks;
  int count;
};

struct comm *check_topology(MPI_Comm handle, int kind, const char *name); // of any kind, for 0

// Copies as many values as the program has room for.
void topology_give(int *into, int room, const int *values, int count, const char *name);

#endif
