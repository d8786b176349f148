// Thousands of handles, freed and made again in a scattered order, each keep naming their own object.
// check: -p=1 => ok
#include <assert.h>
#include <mpi.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  enum { HANDLES = 5000 };
  static MPI_Datatype types[HANDLES];
  for (int i = 0; i < HANDLES; i++) MPI_Type_contiguous(i, MPI_BYTE, &types[i]);
  for (int step = 3; step < 200; step *= 7) {
    for (int i = 0; i < HANDLES; i += step) MPI_Type_free(&types[i]);
    for (int i = (HANDLES - 1) / step * step; i >= 0; i -= step) MPI_Type_contiguous(i, MPI_BYTE, &types[i]);
  }
  for (int i = 0, size; i < HANDLES; i++) {
    MPI_Type_size(types[i], &size);
    assert(size == i);
    MPI_Type_free(&types[i]);
  }
  MPI_Finalize();
}
