// The ranks' clocks are not synchronised and they run at different speeds (MPI 4.1 9.6), and all ranks must call the
// same collectives (6.14). Each rank decides by its own clock whether a checkpoint is due, so they can disagree.
// check: -p=2 => mpi/collective-mixing/type says:longer
// check: -p=2 --platforms=first => bounded says:clocks
#include <assert.h>
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  double last = MPI_Wtime();
  for (int step = 0; step < 3; step++) {
    int one = 1, sum;
    MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (MPI_Wtime() - last > 3600) {
      MPI_Barrier(MPI_COMM_WORLD); /* HERE */
      last = MPI_Wtime();
    }
  }
  MPI_Finalize();
  return 0;
}
