// A barrier on an intercommunicator orders a rank after the other group, and not after its own.
// check: -p=3 -- 2 => ok
// check: -p=3 -- 1 => mpi/early-ready-send
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int sender = atoi(argv[1]), value = 0;
  MPI_Comm half, both;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 0, &both);
  if (rank == 0) MPI_Irecv(&value, 1, MPI_INT, sender, 0, MPI_COMM_WORLD, &request);
  MPI_Barrier(both);
  if (rank == sender) MPI_Rsend(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD); /* HERE */
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_free(&both);
  MPI_Comm_free(&half);
  MPI_Finalize();
}
