// The collectives that move data: each says which blocks go to which peers, and the model does the rest.
#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/collectives/join.h"
#include "mpi/communicators/comm.h"
#include "mpi/topologies/topology.h"

// Checks what it uses, so arguments that aren't significant on this rank may hold anything.
static struct buffer block_at(const struct layout *layout, int index, enum use use) {
  struct buffer block = {layout->address, layout->count, .name = layout->name};
  int64_t displacement = 0;
  if (layout->counts.width) {
    check_pointer(layout->counts.items, layout->count_name);
    check_pointer(layout->displacements.items, "the array of displacements");
    block.count = number_at(layout->counts, index);
    displacement = number_at(layout->displacements, index);
  }
  check_count(block.count, layout->count_name);
  if (!layout->counts.width) displacement = checked_product(index, block.count);
  MPI_Datatype type = layout->type;
  if (layout->typed_blocks) {
    check_pointer(layout->types, layout->type_name);
    type = block.count ? layout->types[index] : MPI_BYTE;
  }
  block.type = check_committed(type, layout->type_name);
  if (block.address == MPI_IN_PLACE)
    reject(FINDING_BAD_IN_PLACE, MPI_ERR_BUFFER, "%s can't be MPI_IN_PLACE here", block.name);
  if (!layout->typed_blocks) displacement = checked_product(displacement, datatype_extent(block.type));
  if (!block.address && !layout->typed_blocks) check_buffer_arguments(&block, use);
  block.address = (char *)((uintptr_t)block.address + displacement);
  return block;
}

static void describe(struct blocks *blocks, const struct layout *layout) {
  blocks->base = layout->address;
  blocks->anchored = layout->typed_blocks;
}

static uint32_t give(struct join *join, const struct layout *layout, int index) {
  uint32_t block = join_give(join, block_at(layout, index, USE_SEND));
  describe(&join->given, layout);
  return block;
}

static uint32_t take(struct join *join, const struct layout *layout, int index) {
  uint32_t block = join_take(join, block_at(layout, index, USE_STORE));
  describe(&join->taken, layout);
  return block;
}

// Each goes through a block for every peer, and leaves out one of them unless `except` is NO_RANK.
static void scatter_blocks(struct join *join, const struct layout *layout, int except) {
  for (int peer = 0; peer < join->comm->peers->size; peer++) {
    uint32_t block = give(join, layout, peer);
    if (peer != except) join_send(join, peer, 0, block);
  }
}

static void gather_blocks(struct join *join, const struct layout *layout, int except) {
  for (int peer = 0; peer < join->comm->peers->size; peer++) {
    uint32_t block = take(join, layout, peer);
    if (peer != except) join_receive(join, peer, 0, block);
  }
}

static bool is_in_place(const struct comm *comm, const struct layout *layout) {
  return layout->address == MPI_IN_PLACE && !comm_is_inter(comm);
}

void mpi_barrier(struct comm *comm, struct form form) {
  struct join *join = join_new(comm, 0);
  join->head.flags = JOIN_WAITS_FOR_ALL;
  join_run(join, form);
}

void mpi_bcast(const struct layout *layout, int root, struct comm *comm, struct form form) {
  struct join *join = join_new_rooted(comm, root);
  if (join_is_root(join)) {
    uint32_t block = give(join, layout, 0);
    for (int peer = 0; peer < comm->peers->size; peer++)
      if (peer != root) join_send(join, peer, 0, block);
  } else if (root >= 0) {
    join_receive(join, root, 0, take(join, layout, 0));
  }
  join_run(join, form);
}

void mpi_gather(const struct layout *out, const struct layout *in, int root, struct comm *comm, struct form form) {
  struct join *join = join_new_rooted(comm, root);
  bool in_place = join_is_root(join) && is_in_place(comm, out);
  if (root >= 0 && !in_place) join_send(join, root, 0, give(join, out, 0));
  if (join_is_root(join)) gather_blocks(join, in, in_place ? root : NO_RANK);
  join_run(join, form);
}

void mpi_scatter(const struct layout *out, const struct layout *in, int root, struct comm *comm, struct form form) {
  struct join *join = join_new_rooted(comm, root);
  bool in_place = join_is_root(join) && is_in_place(comm, in);
  if (join_is_root(join)) scatter_blocks(join, out, in_place ? root : NO_RANK);
  if (root >= 0 && !in_place) join_receive(join, root, 0, take(join, in, 0));
  join_run(join, form);
}

void mpi_allgather(const struct layout *out, const struct layout *in, struct comm *comm, struct form form) {
  struct join *join = join_new(comm, comm->peers->size);
  join_set_place(join, is_in_place(comm, out));
  join_send_to_all(join, join->in_place ? give(join, in, comm->group->rank) : give(join, out, 0));
  gather_blocks(join, in, NO_RANK);
  join_run(join, form);
}

void mpi_alltoall(const struct layout *out, const struct layout *in, struct comm *comm, struct form form) {
  struct join *join = join_new(comm, comm->peers->size);
  join_set_place(join, is_in_place(comm, out));
  scatter_blocks(join, join->in_place ? in : out, NO_RANK);
  gather_blocks(join, in, NO_RANK);
  join_run(join, form);
}

// In a Cartesian topology both neighbours in a dimension may be one rank, so the tag tells the direction.
static void exchange_with_neighbors(const struct layout *out, bool scatters, const struct layout *in, struct comm *comm,
                                    struct form form) {
  struct neighbors sources = topology_sources(comm), destinations = topology_destinations(comm);
  struct join *join = join_new(comm, sources.count > destinations.count ? sources.count : destinations.count);
  bool directed = comm->topology->kind == MPI_CART;
  for (int i = 0; i < destinations.count; i++) {
    if (destinations.ranks[i] == MPI_PROC_NULL) continue;
    uint32_t block = scatters ? give(join, out, i) : join->given.count ? 0 : give(join, out, 0);
    join_send(join, destinations.ranks[i], directed ? i : 0, block);
  }
  for (int i = 0; i < sources.count; i++)
    if (sources.ranks[i] != MPI_PROC_NULL)
      join_receive(join, sources.ranks[i], directed ? i ^ 1 : 0, take(join, in, i));
  join_run(join, form);
}

void mpi_neighbor_allgather(const struct layout *out, const struct layout *in, struct comm *comm, struct form form) {
  exchange_with_neighbors(out, false, in, comm, form);
}

void mpi_neighbor_alltoall(const struct layout *out, const struct layout *in, struct comm *comm, struct form form) {
  exchange_with_neighbors(out, true, in, comm, form);
}
