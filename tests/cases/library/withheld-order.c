// A rank that has left a collective knows that the others have entered only if its result depends on them.
// check: -p=2 -- split => ok
// check: -p=2 -- stay-out => mpi/early-ready-send
// check: -p=2 -- create => mpi/early-ready-send
// check: -p=2 -- dynamic => mpi/early-ready-send
// check: -p=2 -- window => ok
// check: -p=2 -- no_locks => mpi/early-ready-send
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int value = 0;
  MPI_Comm world = MPI_COMM_WORLD, comm = MPI_COMM_NULL;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Group group;
  MPI_Info info;
  MPI_Win win;
  MPI_Comm_group(world, &group);
  MPI_Info_create(&info);
  MPI_Info_set(info, argv[1], "true");
  if (IS("window") || IS("no_locks")) MPI_Win_create(NULL, 0, 1, info, world, &win);
  if (rank == 0) MPI_Irecv(&value, 1, MPI_INT, 1, 0, world, &request);
  if (IS("window") || IS("no_locks")) MPI_Win_free(&win);
  if (IS("split") || IS("stay-out")) MPI_Comm_split(world, IS("split") ? 0 : MPI_UNDEFINED, 0, &comm);
  if (IS("create")) MPI_Comm_create(world, group, &comm);
  if (IS("dynamic")) MPI_Win_create_dynamic(info, world, &win);
  if (rank == 1) MPI_Rsend(&value, 1, MPI_INT, 0, 0, world); /* HERE */
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (IS("dynamic")) MPI_Win_free(&win);
  if (comm != MPI_COMM_NULL) MPI_Comm_free(&comm);
  MPI_Info_free(&info);
  MPI_Group_free(&group);
  MPI_Finalize();
}
