// Parameters whose addresses are taken, arguments that are pushed, and displacements that lead out of the variable.
// flags: -O2
// check: -p=2 -- right => ok
// check: -p=2 -- parameter => mpi/variable-type says:limit at:parameter
// check: -p=2 -- pushed => mpi/variable-type says:sums at:pushed
// check: -p=2 -- before => mpi/variable-too-small says:before says:table at:before
#include <mpi.h>
#include <string.h>

#define IS(word) !strcmp(which, word)

static struct {
  int values[8];
} padding, table;

__attribute__((noinline)) double agree(long count, double limit, MPI_Datatype type) {
  MPI_Bcast(&count, 1, MPI_LONG, 0, MPI_COMM_WORLD);
  MPI_Bcast(&limit, 1, type, 0, MPI_COMM_WORLD); /* HERE:parameter */
  return limit;
}

__attribute__((noinline)) void gather(MPI_Datatype type) {
  long own[2] = {0}, sums[2];
  double weights[2] = {0};
  MPI_Bcast(weights, 2, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  MPI_Allgather(own, 1, MPI_LONG, sums, 1, type, MPI_COMM_WORLD); /* HERE:pushed */
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const char *which = argv[1];
  int counts[2] = {1, 1}, places[2] = {0, IS("before") ? -1 : 1};
  agree(argc, argc, IS("parameter") ? MPI_FLOAT : MPI_DOUBLE);
  gather(IS("pushed") ? MPI_INT : MPI_LONG);
  MPI_Bcast(&padding, 8, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Allgatherv(&argc, 1, MPI_INT, table.values, counts, places, MPI_INT, MPI_COMM_WORLD); /* HERE:before */
  MPI_Finalize();
  return 0;
}
