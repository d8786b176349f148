// A displacement must stay within its buffer, even if it happens to lead to other memory of the program.
// check: -p=2 -- middle => ok
// check: -p=2 -- heap-below => mpi/invalid-recv-buffer says:displacement
// check: -p=2 -- heap-above => mpi/invalid-recv-buffer says:displacement
// check: -p=2 -- overflowed => mpi/invalid-recv-buffer
// check: -p=2 -- stack => mpi/variable-too-small
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int *lower = calloc(8, sizeof(int)), *upper = calloc(8, sizeof(int)), on_stack[8], *buffer = upper;
  int counts[2] = {1, 1}, places[2] = {0, 1};
  if (IS("middle")) buffer = upper + 4, places[1] = -4;
  if (IS("heap-below")) places[0] = lower + 2 - upper, places[1] = places[0] + 1;
  if (IS("heap-above")) buffer = lower, places[1] = upper + 2 - lower;
  if (IS("overflowed")) places[1] = 3000000000U;
  if (IS("stack")) buffer = on_stack, places[1] = -1;
  MPI_Gatherv(&rank, 1, MPI_INT, buffer, counts, places, MPI_INT, 0, MPI_COMM_WORLD); /* HERE */
  free(lower);
  free(upper);
  MPI_Finalize();
}
