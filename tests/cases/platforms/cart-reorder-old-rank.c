// With reorder = true, ranks in the new communicator may differ from the old ones (MPI 4.1 8.5.1). This program keeps
// using its rank from MPI_COMM_WORLD.
// check: -p=2 => mpi/deadlock says:reorders
// check: -p=2 --platforms=first => bounded says:reordered
#include <assert.h>
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm cart;
  int period = 0, x = 0;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &period, 1, &cart);
  if (rank == 0) MPI_Ssend(&x, 1, MPI_INT, 1, 0, cart); /* HERE */
  else MPI_Recv(&x, 1, MPI_INT, 0, 0, cart, MPI_STATUS_IGNORE);
  MPI_Comm_free(&cart);
  MPI_Finalize();
  return 0;
}
