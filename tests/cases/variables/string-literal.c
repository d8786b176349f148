// A string literal has no variable. Only a buffer that goes past its end leaves something unchecked.
// check: -p=1 -- 5 => ok
// check: -p=1 -- 6 => ok
// check: -p=1 -- 7 => bounded says:variables
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  char text[8];
  MPI_Sendrecv("hello", atoi(argv[1]), MPI_CHAR, 0, 0, text, 8, MPI_CHAR, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
