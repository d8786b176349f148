// Once a probe has found a message, MPI_Iprobe can't deny it, until a receive may have taken it.
// check: -p=2 -- again => ok
// check: -p=2 -- wildcard => ok
// check: -p=2 -- other-tag => base/assertion at:there
// check: -p=2 -- taken => base/assertion at:there
#include <assert.h>
#include <mpi.h>
#include <string.h>

int main(int argc, char **argv) {
  int rank, values[3] = {0}, there, tag = strcmp(argv[1], "other-tag") ? 3 : 4, first = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; rank == 1 && i < 3; i++) MPI_Send(&values[i], 1, MPI_INT, 0, i == 2 ? 4 : 3, MPI_COMM_WORLD);
  if (rank == 0) {
    MPI_Probe(1, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (!strcmp(argv[1], "taken")) MPI_Irecv(&values[first++], 1, MPI_INT, 1, 3, MPI_COMM_WORLD, &request);
    MPI_Iprobe(strcmp(argv[1], "wildcard") ? 1 : MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &there, MPI_STATUS_IGNORE);
    assert(there); /* HERE:there */
    for (int i = first; i < 3; i++) MPI_Recv(&values[i], 1, MPI_INT, 1, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
}
