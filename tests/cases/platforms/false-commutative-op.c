// An operation created with commute = true may be applied in any order (MPI 4.1 6.9.5). This one keeps its left operand
// on a tie, so the winner depends on the library.
// check: -p=3 => base/assertion says:grouping
// check: -p=3 --platforms=first => bounded says:Reductions
#include <assert.h>
#include <mpi.h>
static void best(void *in, void *inout, int *n, MPI_Datatype *type) {
  int *a = in, *b = inout;
  if (a[0] >= b[0]) b[0] = a[0], b[1] = a[1];
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Op op;
  MPI_Op_create(best, 1, &op);
  int mine[2] = {5, rank}, winner[2];
  MPI_Reduce(mine, winner, 1, MPI_2INT, op, 2, MPI_COMM_WORLD);
  if (rank == 2) assert(winner[1] == 0); /* HERE */
  MPI_Op_free(&op);
  MPI_Finalize();
  return 0;
}
