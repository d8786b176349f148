// The buffer of a freed send is the program's again once its rank can know that the message has been received.
// check: -p=3 -- answered => ok
// check: -p=3 -- answered-before => ok
// check: -p=3 -- relayed => ok
// check: -p=3 -- barrier => ok
// check: -p=3 -- early-answer => mem/write-to-pending-buffer at:write says:freed
// check: -p=3 -- silent => mem/write-to-pending-buffer at:write
// check: -p=3 -- cancelled => bounded says:cancelled
// check: -p=3 -- gone => mem/pending-buffer-lost at:free
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

static void tell(int rank, int from, int to) {
  if (rank == from) MPI_Send(NULL, 0, MPI_INT, to, 1, MPI_COMM_WORLD);
  if (rank == to) MPI_Recv(NULL, 0, MPI_INT, from, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int *data = calloc(1, sizeof *data);
  MPI_Request request;
  if (rank == 0) MPI_Isend(data, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
  if (rank == 0 && IS("cancelled")) MPI_Cancel(&request);
  if (rank == 0 && !IS("answered-before")) MPI_Request_free(&request);
  if (IS("early-answer")) tell(rank, 1, 0);
  if (rank == 1 && !IS("cancelled")) MPI_Recv(data, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (IS("answered") || IS("answered-before")) tell(rank, 1, 0);
  if (IS("relayed")) tell(rank, 1, 2), tell(rank, 2, 0);
  if (IS("barrier")) MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0 && IS("answered-before")) MPI_Request_free(&request);
  if (!IS("gone")) *data = 1; /* HERE:write */
  free(data);                 /* HERE:free */
  MPI_Finalize();
}
