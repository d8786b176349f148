// A rank may poll its window with any call that makes progress. A single look is a race.
// check: -p=2 -- flush => ok
// check: -p=2 -- flush-local => ok
// check: -p=2 -- test => ok
// check: -p=2 -- testany => ok
// check: -p=2 -- once => mpi/rma-race
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  static volatile char flag;
  char one = 1;
  int done, index;
  MPI_Request none = MPI_REQUEST_NULL;
  MPI_Win win;
  MPI_Win_create((void *)&flag, 1, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_lock_all(0, win);
  if (rank == 0) MPI_Put(&one, 1, MPI_CHAR, 1, 0, 1, MPI_CHAR, win);
  while (rank == 1 && !flag) { /* HERE */
    if (IS("flush")) MPI_Win_flush(1, win);
    if (IS("flush-local")) MPI_Win_flush_local_all(win);
    if (IS("test") || IS("once")) MPI_Test(&none, &done, MPI_STATUS_IGNORE);
    if (IS("testany")) MPI_Testany(1, &none, &index, &done, MPI_STATUS_IGNORE);
    if (IS("once")) break;
  }
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
  MPI_Finalize();
}
