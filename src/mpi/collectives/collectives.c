// The collectives that move data: each says which blocks go to which peers, and the model does the rest.
#include "mpi/calls/edition.h"
#include "mpi/calls/entry.h"
#include "mpi/calls/implementations.h"
#include "mpi/collectives/join.h"
#include "mpi/collectives/layout.h"
#include "mpi/communicators/comm.h"

// Each goes through a block for every peer, and leaves out one of them unless `except` is NO_RANK.
static void scatter_blocks(struct join *join, const struct layout *layout, int except) {
  layout_check_arrays(join, layout, join->comm->peers->size);
  for (int peer = 0; peer < join->comm->peers->size; peer++) {
    uint32_t block = layout_give(join, layout, peer);
    if (peer != except) join_send(join, peer, 0, block);
  }
}

static void gather_blocks(struct join *join, const struct layout *layout, int except) {
  layout_check_arrays(join, layout, join->comm->peers->size);
  for (int peer = 0; peer < join->comm->peers->size; peer++) {
    uint32_t block = layout_take(join, layout, peer);
    if (peer != except) join_receive(join, peer, 0, block);
  }
}

static bool is_in_place(const struct comm *comm, const struct layout *layout) {
  return layout->address == MPI_IN_PLACE && !comm_is_inter(comm);
}

// On an intercommunicator a rank needs to hear only from the other group.
static void exchange_tokens(struct join *join) {
  char *tokens = temporary(2, 1);
  join->internal = true;
  join_send_to_all(join, join_give(join, buffer_of(tokens, 1, MPI_BYTE)));
  uint32_t taken = join_take(join, buffer_of(tokens + 1, 1, MPI_BYTE));
  for (int peer = 0; peer < join->comm->peers->size; peer++) join_receive(join, peer, 0, taken);
}

void mpi_barrier(struct comm *comm, struct form form) {
  bool by_tokens = comm_is_inter(comm) && edition_lets_intercomm_barrier_return();
  struct join *join = join_new(comm, by_tokens ? comm->peers->size : 0);
  if (by_tokens)
    exchange_tokens(join);
  else
    join->head.flags = JOIN_WAITS_FOR_ALL;
  join_run(join, form);
}

void mpi_bcast(const struct layout *layout, int root, struct comm *comm, struct form form) {
  struct join *join = join_new_rooted(comm, root);
  if (join_is_root(join)) {
    uint32_t block = layout_give(join, layout, 0);
    for (int peer = 0; peer < comm->peers->size; peer++)
      if (peer != root) join_send(join, peer, 0, block);
  } else if (root >= 0) {
    join_receive(join, root, 0, layout_take(join, layout, 0));
  }
  join_run(join, form);
}

void mpi_gather(const struct layout *out, const struct layout *in, int root, struct comm *comm, struct form form) {
  struct join *join = join_new_rooted(comm, root);
  bool in_place = join_is_root(join) && is_in_place(comm, out);
  if (root >= 0 && !in_place) join_send(join, root, 0, layout_give(join, out, 0));
  if (join_is_root(join)) gather_blocks(join, in, in_place ? root : NO_RANK);
  join_run(join, form);
}

void mpi_scatter(const struct layout *out, const struct layout *in, int root, struct comm *comm, struct form form) {
  struct join *join = join_new_rooted(comm, root);
  bool in_place = join_is_root(join) && is_in_place(comm, in);
  if (join_is_root(join)) scatter_blocks(join, out, in_place ? root : NO_RANK);
  if (root >= 0 && !in_place) join_receive(join, root, 0, layout_take(join, in, 0));
  join_run(join, form);
}

void mpi_allgather(const struct layout *out, const struct layout *in, struct comm *comm, struct form form) {
  struct join *join = join_new(comm, comm->peers->size);
  join_set_place(join, is_in_place(comm, out));
  layout_check_arrays(join, in, comm->peers->size);
  join_send_to_all(join, join->in_place ? layout_give(join, in, comm->group->rank) : layout_give(join, out, 0));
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
