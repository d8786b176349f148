// Uses a sample of the ABI's handles, constants, structures and callbacks, and prints the same under any library.
#include <mpi.h>
#include <stdio.h>

// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the type
static void add(void *in, void *inout, int *count, MPI_Datatype *type) {
  for (int i = 0; *type == MPI_INT && i < *count; i++) ((int *)inout)[i] += ((int *)in)[i];
}

static int sum_of_ranks(int rank) {
  MPI_Op op;
  MPI_Op_create(add, 1, &op);
  MPI_Allreduce(MPI_IN_PLACE, &rank, 1, MPI_INT, op, MPI_COMM_WORLD);
  MPI_Op_free(&op);
  return rank;
}

static MPI_Status pass_on(int rank, int size) {
  double sent[3] = {1, 2, 3}, received[4];
  MPI_Datatype ends;
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Type_vector(2, 1, 2, MPI_DOUBLE, &ends);
  MPI_Type_commit(&ends);
  MPI_Isend(sent, 1, ends, (rank + 1) % size, 7, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(received, 4, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, statuses);
  MPI_Type_free(&ends);
  return statuses[1];
}

static int accumulate(int added) {
  int total = 0;
  MPI_Win window;
  MPI_Win_create(&total, sizeof total, sizeof total, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
  MPI_Accumulate(&added, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  MPI_Win_free(&window);
  return total;
}

int main(int argc, char **argv) {
  int rank, size, count, length, largest[2];
  char name[MPI_MAX_OBJECT_NAME];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm_get_name(MPI_COMM_WORLD, name, &length);
  MPI_Allreduce((int[]){10 * rank, rank}, largest, 1, MPI_2INT, MPI_MAXLOC, MPI_COMM_WORLD);
  MPI_Status status = pass_on(rank, size);
  MPI_Get_count(&status, MPI_DOUBLE, &count);
  int sum = sum_of_ranks(rank), total = accumulate(4);
  if (rank == 0)
    printf("sum %d, largest %d on rank %d, %d elements with tag %d from rank %d, window %d, %s\n", sum, largest[0],
           largest[1], count, status.MPI_TAG, status.MPI_SOURCE, total, name);
  MPI_Finalize();
  return 0;
}
