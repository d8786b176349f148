// Shared memory is also written by accesses and messages, and each kind of epoch orders plain loads and stores.
// check: -p=3 -- put => ok
// check: -p=3 -- put-unfenced => mpi/rma-race at:load
// check: -p=3 -- get => ok
// check: -p=3 -- receive => ok
// check: -p=3 -- receive-unfenced => mpi/data-race at:load
// check: -p=3 -- post => ok
// check: -p=3 -- gaps => ok
// check: -p=3 -- across-gaps => mem/invalid-read at:load
#include <assert.h>
#include <mpi.h>
#include <string.h>

int main(int argc, char **argv) {
  int rank, unit, seven = 7, *mine, *second;
  MPI_Aint bytes;
  MPI_Info info;
  MPI_Group all, peer;
  MPI_Win win;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Info_create(&info);
  if (strstr(argv[1], "gaps")) MPI_Info_set(info, "alloc_shared_noncontig", "true");
  MPI_Win_allocate_shared(sizeof(int), sizeof(int), info, MPI_COMM_WORLD, &mine, &win);
  MPI_Win_shared_query(win, 1, &bytes, &unit, &second);
  if (!strcmp(argv[1], "across-gaps")) second = mine + 1 - rank;
  *mine = rank ? 0 : 7;
  MPI_Win_fence(0, win);
  if (strstr(argv[1], "put") && rank == 0) MPI_Put(&seven, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
  if (strstr(argv[1], "get") && rank == 1) MPI_Get(mine, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
  if (strstr(argv[1], "receive") && rank == 0) MPI_Send(&seven, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
  if (strstr(argv[1], "receive") && rank == 1) MPI_Recv(mine, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (strstr(argv[1], "gaps") && rank == 1) *mine = 7;
  if (!strstr(argv[1], "unfenced")) MPI_Win_fence(0, win);
  if (!strcmp(argv[1], "post")) {
    MPI_Win_get_group(win, &all);
    MPI_Group_incl(all, 1, (int[]){rank == 2 ? 0 : 2}, &peer);
    if (rank == 0) MPI_Win_start(peer, 0, win), *second = 7, MPI_Win_complete(win);
    if (rank == 2) MPI_Win_post(peer, 0, win), MPI_Win_wait(win);
    MPI_Group_free(&all);
    MPI_Group_free(&peer);
  }
  if (rank == 2) assert(*second == 7); /* HERE:load */
  MPI_Win_fence(0, win);
  MPI_Win_free(&win);
  MPI_Info_free(&info);
  MPI_Finalize();
}
