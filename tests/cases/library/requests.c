// Freed, inspected and generalized requests, and matched messages.
// check: -p=2 -- none => ok
// check: -p=2 -- repeated => mpi/invalid-arg/non-unique-values at:repeated says:repeats
// check: -p=2 -- stale => mpi/invalid-arg/request at:stale says:complete
// check: -p=2 -- collective => mpi/invalid-arg/request at:collective says:MPI_Ibarrier
// check: -p=2 -- never-complete => mpi/deadlock at:never-complete
// check: -p=2 -S eager -- unreceived => mpi/pending-request at:unreceived says:MPI_Mprobe
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

static int query(void *calls, MPI_Status *status) {
  return MPI_Status_set_elements(status, MPI_INT, 3);
}

static int release(void *calls) {
  ++*(int *)calls;
  return MPI_SUCCESS;
}

static int cancel(void *calls, int complete) {
  return MPI_SUCCESS;
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int first = -1, second = -1, flag = 0, calls = 0, count, other = 1 - rank;
  MPI_Request requests[2];
  MPI_Status status;
  MPI_Irecv(&first, 1, MPI_INT, other, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Request_free(&requests[0]);
  MPI_Irecv(&second, 1, MPI_INT, other, 0, MPI_COMM_WORLD, &requests[0]);
  for (int i = 0; i < 2; i++) MPI_Send(&rank, 1, MPI_INT, other, 0, MPI_COMM_WORLD);
  while (!flag) MPI_Request_get_status(requests[0], &flag, &status);
  assert(first == other && second == other && status.MPI_SOURCE == other);
  requests[1] = requests[0];
  if (IS("repeated")) MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); /* HERE:repeated */
  MPI_Test(&requests[0], &flag, MPI_STATUS_IGNORE);
  assert(flag);
  if (IS("stale")) MPI_Wait(&requests[1], MPI_STATUS_IGNORE); /* HERE:stale */

  MPI_Grequest_start(query, release, cancel, &calls, &requests[0]);
  MPI_Ibarrier(MPI_COMM_WORLD, &requests[1]);
  if (IS("collective")) MPI_Request_free(&requests[1]); /* HERE:collective */
  MPI_Waitany(2, requests, &count, MPI_STATUS_IGNORE);
  assert(count == 1);
  if (!IS("never-complete")) MPI_Grequest_complete(requests[0]);
  MPI_Wait(&requests[0], &status); /* HERE:never-complete */
  MPI_Get_count(&status, MPI_INT, &count);
  assert(count == 3 && calls == 1);

  if (rank == 0) {
    MPI_Send(&count, 1, MPI_INT, 1, 4, MPI_COMM_WORLD);
  } else {
    MPI_Message message;
    MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &message, &status); /* HERE:unreceived */
    if (!IS("unreceived")) MPI_Mrecv(&first, 1, MPI_INT, &message, &status);
    assert(IS("unreceived") || (first == 3 && status.MPI_TAG == 4));
  }
  MPI_Finalize();
  return 0;
}
