// MPI_Parrived gives the program the partition that it has asked about, and no other.
// check: -p=2 -- asked => bounded says:Partitions
// check: -p=2 -- other => mem/read-of-pending-buffer
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int data[3] = {1, 2, 3}, arrived = 0;
  MPI_Request request;
  if (rank == 0) MPI_Psend_init(data, 3, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  if (rank == 1) MPI_Precv_init(data, 3, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  for (int round = 0; round < 2; round++) {
    MPI_Start(&request);
    if (rank == 0) MPI_Pready_range(0, 2, request);
    for (int i = 0; rank == 1 && i < 2; i++) {
      for (arrived = 0; !arrived;) MPI_Parrived(request, i, &arrived);
      assert(data[i + (IS("other"))] > 0); /* HERE */
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert(data[2] == 3);
  }
  MPI_Request_free(&request);
  MPI_Finalize();
}
