// MPI sets no limit on how long a message takes or a peer computes (MPI 4.1 3.5, 3.8.1), so a time-out can expire
// although the message is on its way. The time-out path leaves the sender's MPI_Ssend without a receive.
// check: -p=2 => mpi/deadlock says:time-out
// check: -p=2 --platforms=first => bounded says:polling
#include <assert.h>
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int x = 0, there = 0;
  if (rank == 0) {
    double start = MPI_Wtime();
    while (!there && MPI_Wtime() - start < 0.5) MPI_Iprobe(1, 0, MPI_COMM_WORLD, &there, MPI_STATUS_IGNORE);
    if (there) MPI_Recv(&x, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else {
    MPI_Ssend(&x, 1, MPI_INT, 0, 0, MPI_COMM_WORLD); /* HERE */
  }
  MPI_Finalize();
  return 0;
}
