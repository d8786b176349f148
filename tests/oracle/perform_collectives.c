// A script's collectives. Each rank gives one number, or none, and reports the sum of what it gets.
#include "perform.h"

// Calls the blocking, the nonblocking or the persistent form, if the instruction is of this kind.
#define CALL(name, blocking, nonblocking, ...)                                                                         \
  if (is(instruction->kind, name))                                                                                     \
  instruction->persistent     ? MPI_##blocking##_init(__VA_ARGS__, MPI_INFO_NULL, &slot->request)                      \
  : instruction->slot == NONE ? MPI_##blocking(__VA_ARGS__)                                                            \
                              : MPI_##nonblocking(__VA_ARGS__, &slot->request)

static const int places[] = {0, 1, 2, 3}, byte_places[] = {0, 4, 8, 12};
static const MPI_Aint address_places[] = {0, 4};
static const MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};

static void call_rooted(const struct instruction *instruction, struct slot *slot, int count, int root, MPI_Comm comm) {
  int *out = slot->out, *in = slot->in, *counts = slot->counts;
  CALL("bcast", Bcast, Ibcast, root == MPI_ROOT ? out : in, count, MPI_INT, root, comm);
  CALL("scatter", Scatter, Iscatter, out, count, MPI_INT, in, count, MPI_INT, root, comm);
  CALL("scatterv", Scatterv, Iscatterv, out, counts, places, MPI_INT, in, count, MPI_INT, root, comm);
  CALL("gather", Gather, Igather, out, count, MPI_INT, in, count, MPI_INT, root, comm);
  CALL("gatherv", Gatherv, Igatherv, out, count, MPI_INT, in, counts, places, MPI_INT, root, comm);
  CALL("reduce", Reduce, Ireduce, out, in, count, MPI_INT, MPI_SUM, root, comm);
}

static void call_unrooted(const struct instruction *instruction, struct slot *slot, int count, MPI_Comm comm) {
  int *out = slot->out, *in = slot->in, *counts = slot->counts, *own = slot->own_counts;
  CALL("barrier", Barrier, Ibarrier, comm);
  CALL("allreduce", Allreduce, Iallreduce, out, in, count, MPI_INT, MPI_SUM, comm);
  CALL("allgather", Allgather, Iallgather, out, count, MPI_INT, in, count, MPI_INT, comm);
  CALL("allgatherv", Allgatherv, Iallgatherv, out, count, MPI_INT, in, counts, places, MPI_INT, comm);
  CALL("alltoall", Alltoall, Ialltoall, out, count, MPI_INT, in, count, MPI_INT, comm);
  CALL("alltoallv", Alltoallv, Ialltoallv, out, own, places, MPI_INT, in, counts, places, MPI_INT, comm);
  CALL("alltoallw", Alltoallw, Ialltoallw, out, own, byte_places, types, in, counts, byte_places, types, comm);
  CALL("scan", Scan, Iscan, out, in, count, MPI_INT, MPI_SUM, comm);
  CALL("reduce_scatter", Reduce_scatter, Ireduce_scatter, out, in, counts, MPI_INT, MPI_SUM, comm);
  CALL("reduce_scatter_block", Reduce_scatter_block, Ireduce_scatter_block, out, in, count, MPI_INT, MPI_SUM, comm);
  // What the first rank gets from this one is undefined, so it goes where it isn't counted.
  int place;
  MPI_Comm_rank(comm, &place);
  CALL("exscan", Exscan, Iexscan, out, place ? in : counts, count, MPI_INT, MPI_SUM, comm);
}

static void call_neighbourly(const struct instruction *instruction, struct slot *slot, int count, MPI_Comm comm) {
  int *out = slot->out, *in = slot->in, *counts = slot->counts, *own = slot->own_counts;
  CALL("neighbor_allgather", Neighbor_allgather, Ineighbor_allgather, out, count, MPI_INT, in, count, MPI_INT, comm);
  CALL("neighbor_allgatherv", Neighbor_allgatherv, Ineighbor_allgatherv, out, count, MPI_INT, in, counts, places,
       MPI_INT, comm);
  CALL("neighbor_alltoall", Neighbor_alltoall, Ineighbor_alltoall, out, count, MPI_INT, in, count, MPI_INT, comm);
  CALL("neighbor_alltoallv", Neighbor_alltoallv, Ineighbor_alltoallv, out, own, places, MPI_INT, in, counts, places,
       MPI_INT, comm);
  CALL("neighbor_alltoallw", Neighbor_alltoallw, Ineighbor_alltoallw, out, own, address_places, types, in, counts,
       address_places, types, comm);
}

static int count_of(const struct instruction *instruction, int rank) {
  return rank >= 0 && instruction->mask >> rank & 1;
}

static int root_of(const struct machine *machine, const struct instruction *instruction) {
  if (instruction->comm != INTER || (instruction->peer - machine->rank) % 2)
    return rank_in(machine, instruction->comm, instruction->peer);
  return instruction->peer == machine->rank ? MPI_ROOT : MPI_PROC_NULL;
}

void prepare_collective(const struct machine *machine, const struct instruction *instruction, struct slot *slot) {
  for (int i = 0; i < MOST_RANKS; i++) {
    slot->out[i] = machine->seen % 10 + machine->rank + 1;
    slot->in[i] = 0;
  }
  if (is(instruction->kind, "bcast") && instruction->peer == machine->rank && instruction->comm != INTER)
    slot->in[0] = count_of(instruction, machine->rank) * slot->out[0];
}

void perform_collective(struct machine *machine, const struct instruction *instruction, struct slot *slot) {
  bool neighbourly = !strncmp(instruction->kind, "neighbor", strlen("neighbor"));
  int count = count_of(instruction, machine->rank);
  slot->holds = SLOT_COLLECTIVE;
  prepare_collective(machine, instruction, slot);
  for (int i = 0; i < MOST_RANKS; i++) {
    slot->own_counts[i] = count;
    slot->counts[i] =
        count_of(instruction, neighbourly ? machine->rank + 2 * i - 1 : world_rank_of(machine, instruction->comm, i));
  }
  MPI_Comm comm = machine->comms[instruction->comm];
  call_rooted(instruction, slot, count, root_of(machine, instruction), comm);
  call_unrooted(instruction, slot, count, comm);
  call_neighbourly(instruction, slot, count, comm);
  if (instruction->slot == NONE) machine->seen = collective_result(slot);
  if (instruction->persistent) machine->seen = collective_result(&(struct slot){0});
}

int collective_result(const struct slot *slot) {
  int total = 0;
  for (int i = 0; i < MOST_RANKS; i++) total += slot->in[i];
  return 2 + total % 90;
}
