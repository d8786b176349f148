// A tag above 32,767 is portable only in a program that has asked for MPI_TAG_UB.
// check: -p=1 -- 32767 => ok
// check: -p=1 -- 32768 => warn:mpi/invalid-arg/unportable-tag
// check: -p=1 -- asks => ok
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int tag = atoi(argv[1]), *bound, found;
  if (IS("asks")) {
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &bound, &found);
    tag = *bound;
  }
  MPI_Sendrecv_replace(&rank, 1, MPI_INT, 0, tag, 0, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* HERE */
  MPI_Finalize();
}
