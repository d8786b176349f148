// A buffer that lies in a window is in use for its whole operation.
// check: -p=2 -- send get => ok
// check: -p=2 -- send put => mpi/rma-race at:put
// check: -p=2 -- receive get => mpi/rma-race at:get
// check: -p=2 -- waited put => ok
// check: -p=2 -- freed put => ok
// check: -p=2 -- bcast put => mpi/rma-race at:put
// check: -p=2 -- bcast get => ok
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int cell = 0, value = 0;
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Win win;
  MPI_Win_create(&cell, sizeof cell, 1, MPI_INFO_NULL, world, &win);
  if (IS("bcast")) {
    MPI_Bcast(rank ? &value : &cell, 1, MPI_INT, 0, world);
  } else {
    if (rank == 0 && IS("receive")) MPI_Irecv(&cell, 1, MPI_INT, 1, 0, world, &request);
    if (rank == 1 && IS("receive")) MPI_Send(&value, 1, MPI_INT, 0, 0, world);
    if (rank == 0 && !IS("receive")) MPI_Isend(&cell, 1, MPI_INT, 1, 0, world, &request);
    if (rank == 1 && !IS("receive")) MPI_Recv(&value, 1, MPI_INT, 0, 0, world, MPI_STATUS_IGNORE);
    if (IS("waited")) MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (IS("freed") && rank == 0) MPI_Request_free(&request);
    if (IS("freed")) MPI_Barrier(world);
    MPI_Barrier(world);
  }
  if (rank == 1) {
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win);
    if (!strcmp(argv[2], "put")) MPI_Put(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, win); /* HERE:put */
    if (!strcmp(argv[2], "get")) MPI_Get(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, win); /* HERE:get */
    MPI_Win_unlock(0, win);
  }
  MPI_Barrier(world);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Win_free(&win);
  MPI_Finalize();
}
