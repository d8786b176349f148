// A library may use associativity and commutativity in MPI_SUM, which changes floating-point results (MPI 4.1 6.9.1).
// check: -p=4 => base/assertion says:grouping
// check: -p=4 --platforms=first => bounded says:Reductions
#include <assert.h>
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  double v[4] = {1e16, 1, -1e16, 1}, sum;
  MPI_Allreduce(&v[rank], &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  assert(sum == ((v[0] + v[1]) + v[2]) + v[3]); /* HERE */
  MPI_Finalize();
  return 0;
}
