// Ranks that take turns each keep their own static arrays, with what the dynamic linker has put among them.
// flags: -no-pie -fno-pie
// check: -p 3 => ok
#include <assert.h>
#include <mpi.h>
#include <stdio.h>

enum { CELLS = 1 << 18 };
static int cells[CELLS], untouched[CELLS];

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int round = 0; round < 3; round++) {
    for (int i = 0; i < CELLS; i += 64) {
      assert(cells[i] == round * (rank + i + 1) && !untouched[i + 1]);
      cells[i] += rank + i + 1;
    }
    if (rank == round) untouched[round * 4096] = 1;
    MPI_Barrier(MPI_COMM_WORLD);
  }
  for (int round = 0; round < 3; round++) assert(untouched[round * 4096] == (rank == round));
  fprintf(stderr, "rank %d is done\n", rank);
  MPI_Finalize();
  return 0;
}
