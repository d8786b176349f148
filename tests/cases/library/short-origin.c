// MPI_Get_accumulate fetches its whole target, and changes as much of it as the origin has data.
// check: -p=2 => ok
#include <assert.h>
#include <mpi.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int cells[3] = {1, 2, 3}, ten = 10, old[3];
  MPI_Win win;
  MPI_Win_create(cells, sizeof cells, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  MPI_Get_accumulate(&ten, 1, MPI_INT, old, 3, MPI_INT, !rank, 0, 3, MPI_INT, rank ? MPI_SUM : MPI_REPLACE, win);
  MPI_Win_fence(0, win);
  assert(old[0] == 1 && old[1] == 2 && old[2] == 3);
  assert(cells[0] == (rank ? 10 : 11) && cells[1] == 2 && cells[2] == 3);
  MPI_Win_free(&win);
  MPI_Finalize();
}
