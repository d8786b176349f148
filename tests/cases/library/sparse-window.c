// A window costs only what has been written of it, and other ranks see just that.
// check: -p=2 --memory-limit=300M => ok
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  enum { SIZE = 512 << 20 };
  const MPI_Aint places[] = {0, 1, 70000, 70001, SIZE / 2, SIZE / 2 + 65536, SIZE - 2, SIZE - 1};
  char *memory = calloc(SIZE, 1), got[8];
  MPI_Win win;
  for (int i = rank; i < 8; i += 2) memory[places[i]] = 1 + i;
  MPI_Win_create(memory, SIZE, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  for (int i = 0; i < 8; i++) MPI_Get(&got[i], 1, MPI_CHAR, !rank, places[i], 1, MPI_CHAR, win);
  MPI_Win_fence(0, win);
  for (int i = 0; i < 8; i++) assert(got[i] == (i % 2 == rank ? 0 : 1 + i));
  MPI_Win_free(&win);
  free(memory);
  MPI_Finalize();
}
