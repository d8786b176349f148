// Giving up when time runs out is a watchdog, in whatever way; but it hides no other error.
// check: -p=2 -- exit => ok
// check: -p=2 -- quietly => ok
// check: -p=2 -- sleeps => ok
// check: -p=2 -- elapsed => ok
// check: -p=2 -- heartbeat => ok
// check: -p=2 -- counts => base/abort at:counts says:poll
// check: -p=2 -- exit checkpoint => mpi/deadlock at:checkpoint says:longer
// check: -p=2 -- exit stamps => base/assertion at:stamps says:synchronised
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define IS(i, word) (argc > i && !strcmp(argv[i], word))

static int arrived(void) {
  int flag;
  MPI_Iprobe(1, 0, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
  return flag;
}

static void wait_for_rank_1(int argc, char **argv) {
  double start = IS(1, "sleeps") || IS(1, "counts") ? 0 : MPI_Wtime();
  for (int polls = 0; !arrived(); polls++) {
    if (IS(1, "exit") && MPI_Wtime() - start > 30) exit(2);
    if (IS(1, "quietly") && MPI_Wtime() - start > 30) exit(0);
    if (IS(1, "heartbeat") && MPI_Wtime() - start > 1) start = MPI_Wtime();
    if (IS(1, "sleeps")) sleep(1), assert(polls < 30);
    if (IS(1, "counts") && polls == 30) abort(); /* HERE:counts */
  }
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double sent = argc > 2 || IS(1, "elapsed") ? MPI_Wtime() : 0, start = sent;
  if (rank == 1) MPI_Send(&sent, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
  if (rank == 0) wait_for_rank_1(argc, argv);
  if (rank == 0) MPI_Recv(&sent, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (IS(1, "elapsed")) assert(MPI_Wtime() - start < 10);
  if (IS(2, "stamps")) assert(abs((int)(MPI_Wtime() - sent)) < 500); /* HERE:stamps */
  if (IS(2, "checkpoint") && rank == 1 && MPI_Wtime() - start > 0.005) MPI_Bcast(&rank, 1, MPI_INT, 1, MPI_COMM_WORLD); /* HERE:checkpoint */
  MPI_Finalize();
}
