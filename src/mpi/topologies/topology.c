#include "mpi/topologies/topology.h"

#include <string.h>

#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/communicators/comm.h"

struct topology *topology_new(int kind, const int *first, int first_count, const int *second, int second_count) {
  struct topology *topology = allocate(1, sizeof *topology + ((size_t)first_count + second_count) * sizeof(int));
  *topology = (struct topology){kind, .counts = {first_count, second_count}};
  if (first) memcpy(topology_array(topology, 0), first, first_count * sizeof(int));
  if (second) memcpy(topology_array(topology, 1), second, second_count * sizeof(int));
  return topology;
}

struct topology *topology_copy(const struct topology *topology) {
  if (!topology) return NULL;
  struct topology *copy = topology_new(topology->kind, topology_array(topology, 0), topology->counts[0],
                                       topology_array(topology, 1), topology->counts[1]);
  copy->weighted = topology->weighted;
  return copy;
}

static int rotation(int size, bool may_reorder) {
  if (!may_reorder || size < 2) return 0;
  report_bound(BOUND_REORDER, NULL);
  return (int)guest_rules()->reorder;
}

int topology_rank(const struct comm *parent, int size, bool may_reorder) {
  int rank = parent->group->rank;
  return rank < size ? (rank + size - rotation(size, may_reorder)) % size : MPI_UNDEFINED;
}

MPI_Comm topology_create(struct join *join, int size, bool may_reorder, struct topology *topology) {
  struct comm *parent = join->comm;
  join_run(join, BLOCKING);
  uint64_t context = comm_next_context(parent);
  if (parent->group->rank >= size) {
    guest_free(topology);
    return MPI_COMM_NULL;
  }
  int32_t *ranks = temporary(size, sizeof *ranks);
  for (int rank = 0, shift = rotation(size, may_reorder); rank < size; rank++)
    ranks[rank] = parent->group->ranks[(rank + shift) % size];
  struct comm *comm = comm_new(context, group_new(ranks, size, parent->group->session), NULL, parent);
  comm->topology = topology;
  return object_hand_out(comm);
}

struct comm *check_topology(MPI_Comm handle, int kind, const char *name) {
  struct comm *comm = check_comm(handle, name);
  if (comm->topology && (!kind || comm->topology->kind == kind)) return comm;
  const char *wanted = kind == MPI_CART    ? "Cartesian "
                       : kind == MPI_GRAPH ? "graph "
                       : kind              ? "distributed graph "
                                           : "";
  reject_value(FINDING_BAD_TOPOLOGY, MPI_ERR_TOPOLOGY, name, SHOW_HANDLE, (intptr_t)handle, "it has no %stopology",
               wanted);
}

void topology_give(int *into, int room, const int *values, int count, const char *name) {
  if (room < count) count = room;
  CHECK_ELEMENTS(into, count, USE_STORE, name);
  if (count) memcpy(check_pointer(into, name), values, count * sizeof *values);
}

void mpi_topo_test(struct comm *comm, int *kind) {
  *kind = comm->topology ? comm->topology->kind : MPI_UNDEFINED;
}
