// Several sends may read one buffer, which is free again only when the last of them is complete.
// check: -p=2 -- after-both => ok
// check: -p=2 -- outside-second => ok
// check: -p=2 -- inside-second => mem/write-to-pending-buffer says:MPI_Isend
#include <mpi.h>
#include <string.h>

int main(int argc, char **argv) {
  int rank, data[8] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    MPI_Request first, second;
    MPI_Isend(data, 6, MPI_INT, 1, 0, MPI_COMM_WORLD, &first);
    MPI_Isend(data + 2, 6, MPI_INT, 1, 0, MPI_COMM_WORLD, &second);
    MPI_Wait(&first, MPI_STATUS_IGNORE);
    if (!strcmp(argv[1], "outside-second")) data[1] = 1;
    if (!strcmp(argv[1], "inside-second")) data[2] = 1; /* HERE */
    MPI_Wait(&second, MPI_STATUS_IGNORE);
    memset(data, 1, sizeof data);
  }
  for (int i = 0; rank == 1 && i < 2; i++) MPI_Recv(data, 6, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
