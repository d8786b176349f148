// A buffered send is never withdrawn, and the check says so.
// check: -p=1 => bounded says:buffered
#include <assert.h>
#include <mpi.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int cancelled, size;
  void *room;
  MPI_Request request;
  MPI_Status status;
  MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
  MPI_Ibsend(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, &status);
  MPI_Test_cancelled(&status, &cancelled);
  if (!cancelled) MPI_Recv(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &status);
  MPI_Buffer_detach(&room, &size);
  MPI_Finalize();
}
