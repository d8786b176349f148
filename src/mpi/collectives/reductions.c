// The collectives that combine data. Each rank that needs a result gets all its operands, and folds them itself.
#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/collectives/join.h"
#include "mpi/collectives/op.h"
#include "mpi/communicators/comm.h"

static void set_operation(struct join *join, struct op *op, const struct datatype *type) {
  op_check_reduction(op, type);
  join->op = op;
  join->head.user_function = (uintptr_t)op->function;
  join->head.operation = op->function ? 0 : op->object.handle;
}

// The buffer with this rank's operands. `may_be_in_place` is false where it has no result to lie in.
static struct buffer operands_of(struct join *join, const void *out, struct buffer result, bool may_be_in_place) {
  if (out != MPI_IN_PLACE) return (struct buffer){(char *)out, result.count, result.type, "sendbuf"};
  if (!may_be_in_place || comm_is_inter(join->comm))
    reject(FINDING_BAD_IN_PLACE, MPI_ERR_BUFFER, "sendbuf can be MPI_IN_PLACE only %s",
           comm_is_inter(join->comm) ? "on an intracommunicator" : "at the root");
  join->in_place = true;
  return result;
}

static void receive_from_first(struct join *join, int peers, struct buffer result) {
  if (!peers) return;
  uint32_t block = join_take(join, result);
  for (int peer = 0; peer < peers; peer++) join_receive(join, peer, 0, block);
}

void mpi_reduce(const void *out, void *in, int64_t count, struct datatype *type, struct op *op, int root,
                struct comm *comm, struct form form) {
  struct join *join = join_new_rooted(comm, root);
  struct buffer result = {in, count, type, "recvbuf"};
  if (root != MPI_PROC_NULL) set_operation(join, op, type);
  if (root >= 0) join_send(join, root, 0, join_give(join, operands_of(join, out, result, join_is_root(join))));
  if (join_is_root(join)) receive_from_first(join, comm->peers->size, result);
  join_run(join, form);
}

void mpi_allreduce(const void *out, void *in, int64_t count, struct datatype *type, struct op *op, struct comm *comm,
                   struct form form) {
  struct join *join = join_new(comm, comm->peers->size);
  struct buffer result = {in, count, type, "recvbuf"};
  set_operation(join, op, type);
  join_send_to_all(join, join_give(join, operands_of(join, out, result, true)));
  join_set_place(join, join->in_place);
  receive_from_first(join, comm->peers->size, result);
  join_run(join, form);
}

static void scan(const void *out, struct buffer result, struct op *op, struct comm *comm, struct form form,
                 bool inclusive) {
  struct join *join = join_new(comm, comm->peers->size);
  set_operation(join, op, result.type);
  uint32_t block = join_give(join, operands_of(join, out, result, true));
  for (int peer = comm->group->rank + !inclusive; peer < comm->peers->size; peer++) join_send(join, peer, 0, block);
  receive_from_first(join, comm->group->rank + inclusive, result);
  join_run(join, form);
}

void mpi_scan(const void *out, void *in, int64_t count, struct datatype *type, struct op *op, struct comm *comm,
              struct form form) {
  scan(out, (struct buffer){in, count, type, "recvbuf"}, op, comm, form, true);
}

void mpi_exscan(const void *out, void *in, int64_t count, struct datatype *type, struct op *op, struct comm *comm,
                struct form form) {
  scan(out, (struct buffer){in, count, type, "recvbuf"}, op, comm, form, false);
}

// A rank's share in the vector that its group gets.
struct share {
  int64_t first, count, total;
};

// One group of an intercommunicator doesn't know how the other divides the result. So each rank gets whole vectors,
// and reduces its share of them.
static void reduce_and_keep(struct join *join, struct buffer operands, struct buffer result, struct share share) {
  operands.count = share.total;
  join_send_to_all(join, join_give(join, operands));
  receive_from_first(join, join->comm->peers->size, result);
  join->margins = (struct margins){share.first, share.total - share.first - share.count};
}

static void reduce_scatter(const void *out, void *in, struct numbers counts, bool varying, struct datatype *type,
                           struct op *op, struct comm *comm, struct form form) {
  struct join *join = join_new(comm, comm->members->size);
  set_operation(join, op, type);
  struct buffer result = {in, 0, type, "recvbuf"}, operands = operands_of(join, out, result, true);
  if (!varying) join_set_place(join, join->in_place);
  if (varying) join_add_array(join, counts, comm->group->size, "recvcounts");
  struct share share = {0};
  for (int rank = 0; rank < comm->group->size; rank++) {
    struct buffer block = operands;
    block.count = check_count(number_at(counts, varying ? rank : 0), "recvcounts");
    check_buffer_arguments(&block, USE_SEND);
    block.address += checked_product(share.total, datatype_extent(type));
    if (!comm_is_inter(comm)) join_send(join, rank, 0, join_give(join, block));
    if (rank == comm->group->rank) share = (struct share){share.total, block.count, share.total};
    share.total = checked_sum(share.total, block.count);
  }
  result.count = share.count;
  if (comm_is_inter(comm))
    reduce_and_keep(join, operands, result, share);
  else
    receive_from_first(join, comm->peers->size, result);
  join_run(join, form);
}

void mpi_reduce_scatter(const void *out, void *in, struct numbers counts, struct datatype *type, struct op *op,
                        struct comm *comm, struct form form) {
  reduce_scatter(out, in, counts, true, type, op, comm, form);
}

void mpi_reduce_scatter_block(const void *out, void *in, int64_t count, struct datatype *type, struct op *op,
                              struct comm *comm, struct form form) {
  reduce_scatter(out, in, NUMBERS(&count), false, type, op, comm, form);
}
