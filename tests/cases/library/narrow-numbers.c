// One short that looks never written may do so by chance: that is a bound. All of them are a warning.
// check: -p=1 -- 3 => bounded says:numbers
// check: -p=1 -- 0 => warn:mpi/never-written-data
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  short *numbers = malloc(4 * sizeof *numbers), got[4];
  for (int i = 0; i < atoi(argv[1]); i++) numbers[i] = 1;
  MPI_Sendrecv(numbers, 4, MPI_SHORT, 0, 0, got, 4, MPI_SHORT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* HERE */
  free(numbers);
  MPI_Finalize();
}
