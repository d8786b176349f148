// Ranks 0 and 1 talk until they are told to stop, and must not hide what the other ranks do meanwhile.
// check: -p=5 -- good => ok
// check: -p=5 -- assert => base/assertion at:assert
// check: -p=5 -- forget => mpi/livelock at:forget
// check: -p=5 --search=bfs -- assert => base/assertion at:assert
#include <assert.h>
#include <mpi.h>
#include <string.h>

enum { TALK, STOP };

static void talk(int rank) {
  for (int tag = TALK; tag == TALK;) {
    MPI_Status status;
    if (rank == 1) MPI_Send(NULL, 0, MPI_INT, 0, TALK, MPI_COMM_WORLD);
    MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status); /* HERE:forget */
    tag = status.MPI_TAG;
    if (rank == 0 && tag == STOP) MPI_Recv(NULL, 0, MPI_INT, 1, TALK, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 0) MPI_Send(NULL, 0, MPI_INT, 1, tag, MPI_COMM_WORLD);
  }
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank < 2) {
    talk(rank);
  } else if (rank == 2) {
    MPI_Status status;
    for (int i = 0; i < 2; i++) MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
    assert(strcmp(argv[1], "assert") || status.MPI_SOURCE == 4); /* HERE:assert */
    if (strcmp(argv[1], "forget") || status.MPI_SOURCE == 4) MPI_Send(NULL, 0, MPI_INT, 0, STOP, MPI_COMM_WORLD);
  } else {
    MPI_Send(NULL, 0, MPI_INT, 2, 0, MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return 0;
}
