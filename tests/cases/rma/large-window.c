// The memory of a large window is watched wherever it is touched, also across the edges of the tool's chunks.
// check: -p=2 -- none => ok
// check: -p=2 -- load => mpi/rma-race at:load at:put
// check: -p=2 -- store => mpi/rma-race at:store at:put
// check: -p=2 -- copy => mpi/rma-race at:copy at:put
// check: -p=2 -- across => mpi/rma-race at:across at:put
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES = 4 << 20, PLACE = 3 << 20 };

int main(int argc, char **argv) {
  int rank;
  char one = 1, got[2], *memory = aligned_alloc(1 << 16, BYTES);
  MPI_Win win, inner;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  memory[PLACE - 100000] = 7;
  MPI_Win_create(memory, BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_create(memory + PLACE - 8, 16, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &inner);
  MPI_Win_free(&inner);
  MPI_Win_fence(0, win);
  if (rank == 0) MPI_Put(&one, 1, MPI_CHAR, 1, PLACE + (argv[1][0] == 'a' ? 0 : 5000), 1, MPI_CHAR, win); /* HERE:put */
  if (rank == 0) MPI_Get(got, 2, MPI_CHAR, 1, PLACE - 100000, 2, MPI_CHAR, win);
  switch (rank ? argv[1][0] : 0) {
  case 'l': one = memory[PLACE + 5000]; break; /* HERE:load */
  case 's': memory[PLACE + 5000] = 2; break; /* HERE:store */
  case 'c': memcpy(got, memory + PLACE + 5000, argc); break; /* HERE:copy */
  case 'a': one = memory[PLACE - 1], one = (char)*(volatile short *)(memory + PLACE - 1); break; /* HERE:across */
  }
  MPI_Win_fence(0, win);
  assert(rank ? memory[PLACE + 5000] == 1 : got[0] == 7);
  MPI_Win_free(&win);
  free(memory);
  MPI_Finalize();
}
