// What the model of windows assumes is said when a program touches it.
// check: -p=2 -- idle => bounded says:model/idle-lock
// check: -p=2 -- used => ok
// check: -p=2 -- wide => bounded says:model/whole-atomics
// check: -p=2 -- narrow => ok
#include <mpi.h>
#include <string.h>

int main(int argc, char **argv) {
  int rank, cells[2] = {0}, values[2] = {1, 2}, count = strcmp(argv[1], "wide") ? 1 : 2;
  int replaces = count == 2 || !strcmp(argv[1], "narrow");
  MPI_Win window;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_create(cells, sizeof cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_lock(replaces ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE, 0, 0, window);
  if (replaces) MPI_Accumulate(values, count, MPI_INT, 0, 0, count, MPI_INT, MPI_REPLACE, window);
  else if (rank == 0 || !strcmp(argv[1], "used")) MPI_Put(values, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
  MPI_Win_unlock(0, window);
  MPI_Win_free(&window);
  MPI_Finalize();
}
