// A program's own handler sees each error, and a truncated message shows in the statuses.
// check: -p=2 -- tag => warn:mpi/invalid-arg/tag at:tag says:tag
// check: -p=2 -- truncated => warn:mpi/message-truncated at:truncated
// check: -p=2 --strict -- tag => mpi/invalid-arg/tag at:tag
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

static int seen;

static void note(MPI_Comm *comm, int *code, ...) {
  assert(*comm == MPI_COMM_WORLD);
  MPI_Error_class(*code, &seen);
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(note, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Errhandler_free(&handler);
  int out[2] = {1, 2}, in[2] = {0};
  if (IS("tag")) {
    int code = MPI_Send(out, 1, MPI_INT, 0, -9, MPI_COMM_WORLD); /* HERE:tag */
    assert(code != MPI_SUCCESS && seen == MPI_ERR_TAG);
  } else {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Isend(out, 2, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(in, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]); /* HERE:truncated */
    MPI_Waitall(2, requests, statuses);
    assert(seen == MPI_ERR_IN_STATUS && statuses[0].MPI_ERROR == MPI_SUCCESS && statuses[1].MPI_ERROR == MPI_ERR_TRUNCATE);
    assert(in[0] == 1 && in[1] == 0);
  }
  MPI_Finalize();
  return 0;
}
