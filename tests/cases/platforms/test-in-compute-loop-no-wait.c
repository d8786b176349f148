// A test may return false any finite number of times (MPI 4.1 3.7.3, 3.7.4: only a test that is repeated for ever must
// succeed). The loop pokes the receive between three chunks of work, and the final MPI_Wait was forgotten.
// check: -p=2 => mem/read-of-pending-buffer says:poll
// check: -p=2 --platforms=first => bounded says:polling
#include <assert.h>
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int halo = 0, done = 0;
  if (rank == 0) {
    MPI_Request request;
    MPI_Irecv(&halo, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    for (int chunk = 0; chunk < 3; chunk++)
      if (!done) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    assert(halo == 7); /* HERE */
  } else {
    halo = 7;
    MPI_Send(&halo, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return 0;
}
