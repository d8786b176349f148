// A window's memory must outlive the window. If that is ignored, the rest of the program is still checked.
// check: -p=2 -- none => ok
// check: -p=2 -- heap => mem/window-memory-lost at:free says:freed
// check: -p=2 -- stack => mem/window-memory-lost at:return says:returns
// check: -p=2 -- idle => warn:mem/window-memory-lost/idle at:free says:freed
// check: -p=2 -- accessed => mpi/rma-unattached at:put
// check: -p=2 --ignore=mem/window-memory-lost -- heap => ok
// check: -p=2 --ignore=mem/window-memory-lost -- stack => ok
// check: -p=2 --ignore=mem/window-memory-lost -- heap abort => base/abort at:abort
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static MPI_Win use(int *cell, int rank) {
  MPI_Win window;
  MPI_Win_create(cell, sizeof *cell, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
  MPI_Put(&rank, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  return window;
}

static MPI_Win use_local(int rank) {
  int cell = 0;
  return use(&cell, rank);
} /* HERE:return */

static void put_late(MPI_Win window) {
  static const int value = 1;
  MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, window);
  MPI_Put(&value, 1, MPI_INT, 1, 0, 1, MPI_INT, window); /* HERE:put */
  MPI_Win_unlock(1, window);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int round = 0; round < 2; round++) {
    int *cell = calloc(1, sizeof *cell), early = strcmp(argv[1], "none") && strcmp(argv[1], "stack");
    MPI_Win window = strcmp(argv[1], "stack") ? use(cell, rank) : use_local(rank);
    if (!strcmp(argv[1], "accessed") && rank == 0) put_late(window);
    if (early) free(cell); /* HERE:free */
    if (!strcmp(argv[1], "heap") || !strcmp(argv[1], "stack")) MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_free(&window);
    if (!early) free(cell);
  }
  if (argc > 2) abort(); /* HERE:abort */
  MPI_Finalize();
  return 0;
}
