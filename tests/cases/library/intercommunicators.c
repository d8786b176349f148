// Collectives and constructors on an intercommunicator between rank 0 and the others.
// check: -p=3 -- none => ok
// check: -p=3 -- leader => mpi/collective-mismatch/argument at:leader says:local_leader
// check: -p=3 -- high => mpi/collective-mismatch/argument at:high says:high
// check: -p=3 -- in-place => mpi/collective-invalid-in-place at:in-place says:MPI_IN_PLACE
// check: -p=3 -- scan => mpi/invalid-arg/communicator at:scan says:intercommunicator
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm half, inter, merged, paired;
  MPI_Comm_split(MPI_COMM_WORLD, rank > 0, 0, &half);
  MPI_Intercomm_create(half, IS("leader") && rank == 2, MPI_COMM_WORLD, !rank, 7, &inter); /* HERE:leader */
  int value = rank + 1, result = -1, all[2] = {0}, vector[2] = {value, 10 * value};
  MPI_Allreduce(IS("in-place") ? MPI_IN_PLACE : &value, &result, 1, MPI_INT, MPI_SUM, inter); /* HERE:in-place */
  assert(result == (rank ? 1 : 5));
  if (IS("scan")) MPI_Scan(&value, &result, 1, MPI_INT, MPI_SUM, inter); /* HERE:scan */
  MPI_Gather(&value, 1, MPI_INT, all, 1, MPI_INT, rank ? 0 : MPI_ROOT, inter);
  assert(rank || (all[0] == 2 && all[1] == 3));
  MPI_Bcast(&value, 1, MPI_INT, rank == 2 ? MPI_ROOT : rank ? MPI_PROC_NULL : 1, inter);
  assert(value == (rank == 1 ? 2 : 3));
  MPI_Reduce_scatter_block(vector, all, rank ? 1 : 2, MPI_INT, MPI_SUM, inter);
  assert(rank ? all[0] == (rank == 1 ? 1 : 10) : all[0] == 5 && all[1] == 50);
  MPI_Comm_split(inter, rank == 1, 0, &paired);
  assert((paired == MPI_COMM_NULL) == (rank == 1));
  if (paired != MPI_COMM_NULL) MPI_Comm_free(&paired);
  MPI_Intercomm_merge(inter, rank == 0 || (IS("high") && rank == 2), &merged); /* HERE:high */
  MPI_Comm_rank(merged, &result);
  assert(result == (rank + 2) % 3);
  MPI_Comm_free(&merged);
  MPI_Comm_free(&inter);
  MPI_Comm_free(&half);
  MPI_Finalize();
  return 0;
}
