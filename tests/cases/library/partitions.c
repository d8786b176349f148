// A partition belongs to the send from MPI_Pready on, and the message needs all of them.
// check: -p=2 -- none => ok
// check: -p=2 -- twice => mpi/invalid-arg/partition at:twice says:ready
// check: -p=2 -- forgotten => mpi/deadlock at:forgotten
// check: -p=2 -- late-write => mem/write-to-pending-buffer at:late-write
// check: -p=2 -- sizes => mpi/invalid-arg/partition at:sizes says:partitioned
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int data[6], arrived = 0;
  MPI_Request request;
  if (rank == 0)
    MPI_Psend_init(data, 2, 2, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  else
    MPI_Precv_init(data, IS("sizes") ? 6 : 4, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  for (int round = 0; round < 2; round++) {
    MPI_Start(&request);
    if (rank == 0) {
      data[2] = data[3] = round;
      MPI_Pready(1, request);
      data[0] = data[1] = 5;
      if (IS("late-write")) data[2] = 7; /* HERE:late-write */
      if (!IS("forgotten")) MPI_Pready(IS("twice"), request); /* HERE:twice */
    } else if (!IS("forgotten")) {
      for (arrived = 0; !arrived;) MPI_Parrived(request, 3, &arrived); /* HERE:sizes */
      assert(data[3] == round);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE); /* HERE:forgotten */
  }
  MPI_Request_free(&request);
  MPI_Finalize();
  return 0;
}
