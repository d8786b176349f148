// A compound literal may lie in the slot of a variable that is in scope, but not yet in use.
// check: -p=1 => ok
#include <mpi.h>
#include <string.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  if (argc > 0) {
    double later[8];
    if (argc < 5) MPI_Bcast((int[16]){0}, 16, MPI_INT, 0, MPI_COMM_WORLD);
    memset(later, 0, sizeof later);
    MPI_Bcast(later, 8, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return 0;
}
