// The time-out comes before more schedules than the pass can take.
// check: -p=6 => mpi/deadlock says:time-out
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size, there = 0, order[6];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 1) MPI_Ssend(&rank, 1, MPI_INT, 0, 1, MPI_COMM_WORLD); /* HERE */
  if (rank == 0) {
    for (double start = MPI_Wtime(); !there && MPI_Wtime() - start < 1;)
      MPI_Iprobe(1, 1, MPI_COMM_WORLD, &there, MPI_STATUS_IGNORE);
    if (there) MPI_Recv(order, 1, MPI_INT, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  for (int tag = 2; tag < 4; tag++) {
    if (rank) MPI_Send(&rank, 1, MPI_INT, 0, tag, MPI_COMM_WORLD);
    for (int i = 1; !rank && i < size; i++)
      MPI_Recv(&order[i], 1, MPI_INT, MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
}
