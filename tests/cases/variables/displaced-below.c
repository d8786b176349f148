// Displacements must not lead below their variable, even if all blocks fit into the one that lies there.
// check: -p=2 -- static => mpi/variable-too-small at:rows says:before
// check: -p=2 -- stack => mpi/variable-too-small at:rows says:before
// check: -p=2 -- named => mpi/variable-too-small at:named says:before
// check: -p=2 -- bytes => mpi/variable-too-small at:bytes says:before
// check: -p=2 -- from-the-end => ok
// check: -p=2 -- by-addresses => ok
#include <mpi.h>
#include <stdint.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

static int rank, first[16], second[16], third[16];

static int is_below(const int *one, const int *other) { return (uintptr_t)one < (uintptr_t)other; }

static int *lowest(int *a, int *b, int *c) { return is_below(a, b) && is_below(a, c) ? a : is_below(b, c) ? b : c; }

static int *highest(int *a, int *b, int *c) { return is_below(b, a) && is_below(c, a) ? a : is_below(c, b) ? b : c; }

static void gather(int *buffer, int from) {
  int counts[2] = {1, 1}, places[2] = {from, from + 1};
  MPI_Allgatherv(&rank, 1, MPI_INT, buffer, counts, places, MPI_INT, MPI_COMM_WORLD); /* HERE:rows */
}

static void exchange(int *buffer, int from, int to) {
  int counts[2] = {1, 1}, zeros[2] = {0, 0}, places[2] = {from, to};
  MPI_Datatype types[2] = {MPI_INT, MPI_INT};
  MPI_Alltoallw(&rank, counts, zeros, types, buffer, counts, places, types, MPI_COMM_WORLD); /* HERE:bytes */
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int a[16], b[16], c[16], counts[2] = {1, 1}, places[2] = {-4, -3};
  int *top = highest(first, second, third), *bottom = lowest(first, second, third);
  if (IS("static")) gather(top, -24);
  if (IS("stack")) gather(highest(a, b, c), -24);
  if (IS("named")) MPI_Allgatherv(&rank, 1, MPI_INT, second, counts, places, MPI_INT, MPI_COMM_WORLD); /* HERE:named */
  if (IS("bytes")) exchange(top, -4, 0);
  if (IS("from-the-end")) MPI_Allgatherv(&rank, 1, MPI_INT, second + 16, counts, places, MPI_INT, MPI_COMM_WORLD);
  if (IS("by-addresses")) exchange(top, (int)((intptr_t)(bottom + 3) - (intptr_t)top), 0);
  MPI_Finalize();
}
