// The collectives that exchange data with the neighbours in a topology.
#include "mpi/calls/implementations.h"
#include "mpi/collectives/layout.h"
#include "mpi/communicators/comm.h"
#include "mpi/topologies/cartesian.h"
#include "mpi/topologies/graph.h"

// In a Cartesian topology both neighbours in a dimension may be one rank, so the tag tells the direction.
static void exchange_with_neighbors(const struct layout *out, bool scatters, const struct layout *in, struct comm *comm,
                                    struct form form) {
  bool directed = comm->topology->kind == MPI_CART;
  struct neighbors sources = directed ? cartesian_neighbors(comm) : graph_sources(comm);
  struct neighbors destinations = directed ? sources : graph_destinations(comm);
  struct join *join = join_new(comm, sources.count > destinations.count ? sources.count : destinations.count);
  layout_check_arrays(join, out, destinations.count);
  layout_check_arrays(join, in, sources.count);
  for (int i = 0; i < destinations.count; i++) {
    if (destinations.ranks[i] == MPI_PROC_NULL) continue;
    uint32_t block = scatters ? layout_give(join, out, i) : join->given.count ? 0 : layout_give(join, out, 0);
    join_send(join, destinations.ranks[i], directed ? i : 0, block);
  }
  for (int i = 0; i < sources.count; i++)
    if (sources.ranks[i] != MPI_PROC_NULL)
      join_receive(join, sources.ranks[i], directed ? i ^ 1 : 0, layout_take(join, in, i));
  join_run(join, form);
}

void mpi_neighbor_allgather(const struct layout *out, const struct layout *in, struct comm *comm, struct form form) {
  exchange_with_neighbors(out, false, in, comm, form);
}

void mpi_neighbor_alltoall(const struct layout *out, const struct layout *in, struct comm *comm, struct form form) {
  exchange_with_neighbors(out, true, in, comm, form);
}
