// Reading an uninitialised variable is undefined (C11 6.3.2.1). Only rank 0 sets the option, and all branch on it.
// check: -p=2 => mem/uninitialized-branch
// check: -p=2 --platforms=first => bounded says:0xf5
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
struct options { int verbose; };

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  struct options *options = malloc(sizeof *options);
  if (rank == 0) options->verbose = 1;
  if (options->verbose) MPI_Barrier(MPI_COMM_WORLD); /* HERE */
  free(options);
  MPI_Finalize();
  return 0;
}
