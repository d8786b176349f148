// A script's collectives. Each rank gives one number, or none, and reports the sum of what it gets.
#include "perform.h"

// Calls the blocking or the nonblocking form, if the instruction is of this kind.
#define CALL(name, blocking, nonblocking, ...)                                                                         \
  if (is(instruction->kind, name))                                                                                     \
  instruction->slot == NONE ? blocking(__VA_ARGS__) : nonblocking(__VA_ARGS__, &slot->request)

static const int places[] = {0, 1, 2, 3}, byte_places[] = {0, 4, 8, 12};
static const MPI_Aint address_places[] = {0, 4};
static const MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};

static void call_rooted(const struct instruction *instruction, struct slot *slot, int count, int root, MPI_Comm comm) {
  int *out = slot->out, *in = slot->in, *counts = slot->counts;
  CALL("bcast", MPI_Bcast, MPI_Ibcast, in, count, MPI_INT, root, comm);
  CALL("scatter", MPI_Scatter, MPI_Iscatter, out, count, MPI_INT, in, count, MPI_INT, root, comm);
  CALL("scatterv", MPI_Scatterv, MPI_Iscatterv, out, counts, places, MPI_INT, in, count, MPI_INT, root, comm);
  CALL("gather", MPI_Gather, MPI_Igather, out, count, MPI_INT, in, count, MPI_INT, root, comm);
  CALL("gatherv", MPI_Gatherv, MPI_Igatherv, out, count, MPI_INT, in, counts, places, MPI_INT, root, comm);
  CALL("reduce", MPI_Reduce, MPI_Ireduce, out, in, count, MPI_INT, MPI_SUM, root, comm);
}

static void call_unrooted(const struct instruction *instruction, struct slot *slot, int count, MPI_Comm comm) {
  int *out = slot->out, *in = slot->in, *counts = slot->counts, *own = slot->own_counts;
  CALL("barrier", MPI_Barrier, MPI_Ibarrier, comm);
  CALL("allreduce", MPI_Allreduce, MPI_Iallreduce, out, in, count, MPI_INT, MPI_SUM, comm);
  CALL("allgather", MPI_Allgather, MPI_Iallgather, out, count, MPI_INT, in, count, MPI_INT, comm);
  CALL("allgatherv", MPI_Allgatherv, MPI_Iallgatherv, out, count, MPI_INT, in, counts, places, MPI_INT, comm);
  CALL("alltoall", MPI_Alltoall, MPI_Ialltoall, out, count, MPI_INT, in, count, MPI_INT, comm);
  CALL("alltoallv", MPI_Alltoallv, MPI_Ialltoallv, out, own, places, MPI_INT, in, counts, places, MPI_INT, comm);
  CALL("alltoallw", MPI_Alltoallw, MPI_Ialltoallw, out, own, byte_places, types, in, counts, byte_places, types, comm);
  CALL("scan", MPI_Scan, MPI_Iscan, out, in, count, MPI_INT, MPI_SUM, comm);
  CALL("reduce_scatter", MPI_Reduce_scatter, MPI_Ireduce_scatter, out, in, counts, MPI_INT, MPI_SUM, comm);
  CALL("reduce_scatter_block", MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, out, in, count, MPI_INT, MPI_SUM,
       comm);
  // What the first rank gets from this one is undefined, so it goes where it isn't counted.
  int place;
  MPI_Comm_rank(comm, &place);
  CALL("exscan", MPI_Exscan, MPI_Iexscan, out, place ? in : counts, count, MPI_INT, MPI_SUM, comm);
}

static void call_neighbourly(const struct instruction *instruction, struct slot *slot, int count, MPI_Comm comm) {
  int *out = slot->out, *in = slot->in, *counts = slot->counts, *own = slot->own_counts;
  CALL("neighbor_allgather", MPI_Neighbor_allgather, MPI_Ineighbor_allgather, out, count, MPI_INT, in, count, MPI_INT,
       comm);
  CALL("neighbor_allgatherv", MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, out, count, MPI_INT, in, counts,
       places, MPI_INT, comm);
  CALL("neighbor_alltoall", MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, out, count, MPI_INT, in, count, MPI_INT,
       comm);
  CALL("neighbor_alltoallv", MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, out, own, places, MPI_INT, in, counts,
       places, MPI_INT, comm);
  CALL("neighbor_alltoallw", MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, out, own, address_places, types, in,
       counts, address_places, types, comm);
}

static int count_of(const struct instruction *instruction, int rank) {
  return rank >= 0 && instruction->mask >> rank & 1;
}

void perform_collective(struct machine *machine, const struct instruction *instruction, struct slot *slot) {
  bool neighbourly = !strncmp(instruction->kind, "neighbor", strlen("neighbor"));
  int count = count_of(instruction, machine->rank);
  slot->holds = SLOT_COLLECTIVE;
  for (int i = 0; i < MOST_RANKS; i++) {
    slot->out[i] = machine->seen % 10 + machine->rank + 1;
    slot->in[i] = 0;
    slot->own_counts[i] = count;
    slot->counts[i] =
        count_of(instruction, neighbourly ? machine->rank + 2 * i - 1 : translate(machine, instruction->comm, i));
  }
  if (is(instruction->kind, "bcast") && instruction->peer == machine->rank) slot->in[0] = count * slot->out[0];
  MPI_Comm comm = machine->comms[instruction->comm];
  call_rooted(instruction, slot, count, translate(machine, instruction->comm, instruction->peer), comm);
  call_unrooted(instruction, slot, count, comm);
  call_neighbourly(instruction, slot, count, comm);
  if (instruction->slot == NONE) machine->seen = collective_result(slot);
}

int collective_result(const struct slot *slot) {
  int total = 0;
  for (int i = 0; i < MOST_RANKS; i++) total += slot->in[i];
  return 2 + total % 90;
}
