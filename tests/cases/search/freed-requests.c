// Requests that are freed while they are active.
// check: -p=2 -- receive => ok
// check: -p=3 -- wildcard => ok outputs:0=2
// check: -p=2 -- unordered => mem/read-of-pending-buffer at:read
// check: -p=2 -- unmatched => mpi/pending-receive at:receive
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  static int first, second;
  int rank, size;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 0) {
    MPI_Irecv(&first, 1, MPI_INT, size > 2 ? MPI_ANY_SOURCE : 1, 0, MPI_COMM_WORLD, &request); /* HERE:receive */
    MPI_Request_free(&request);
    if (size > 2) MPI_Recv(&second, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else if (strcmp(argv[1], "unmatched")) {
    MPI_Ssend(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  }
  if (strcmp(argv[1], "unordered")) MPI_Barrier(MPI_COMM_WORLD);
  else MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
  if (rank == 0 && strcmp(argv[1], "unmatched")) {
    assert(first + second == size * (size - 1) / 2); /* HERE:read */
    printf("%d\n", first);
  }
  MPI_Finalize();
  return 0;
}
