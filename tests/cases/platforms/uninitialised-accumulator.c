// Reading an uninitialised variable is undefined (C11 6.3.2.1); the sum is garbage and is sent.
// check: -p=2 => warn:mpi/never-written-data
// check: -p=2 --platforms=first => bounded says:0xf5
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int *count = malloc(sizeof *count), total;
  for (int i = 0; i < 3; i++) *count += 1;
  MPI_Allreduce(count, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* HERE */
  free(count);
  MPI_Finalize();
  return 0;
}
