// MPI_Startall may start its requests in any order, which matters if two of them can match the same operation.
// check: -p=2 -- distinct => ok
// check: -p=2 -- pool => ok
// check: -p=2 -- same => warn:mpi/startall-order
// check: -p=2 -- any-tag => warn:mpi/startall-order
// check: -p=2 -- crossed => warn:mpi/startall-order
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int got[2], sources[2] = {0, 0}, tags[2] = {0, IS("distinct")};
  MPI_Request requests[2];
  if (IS("pool")) sources[0] = sources[1] = MPI_ANY_SOURCE;
  if (IS("crossed")) sources[0] = MPI_ANY_SOURCE;
  if (IS("any-tag") || IS("crossed")) tags[1] = MPI_ANY_TAG;
  if (rank == 0) {
    for (int i = 0; i < 2; i++) MPI_Send(&i, 1, MPI_INT, 1, i && IS("distinct"), MPI_COMM_WORLD);
  } else {
    for (int i = 0; i < 2; i++) MPI_Recv_init(&got[i], 1, MPI_INT, sources[i], tags[i], MPI_COMM_WORLD, &requests[i]);
    MPI_Startall(2, requests); /* HERE */
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < 2; i++) MPI_Request_free(&requests[i]);
  }
  MPI_Finalize();
}
