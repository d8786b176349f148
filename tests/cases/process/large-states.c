// Ranks with heaps of very different sizes take turns, on several schedules, and each finds its own data.
// check: -p=4 -- fine => ok outputs:0=6
// check: -p=4 -- overrun => mem/invalid-read says:after
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int use_large_frame(int at, int value) {
  volatile int large[100000];
  large[at] = value;
  return large[at];
}

int main(int argc, char **argv) {
  int rank, first = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int count = rank == 1 ? 10 : 200000 * (rank + 1), *data = malloc(count * sizeof *data);
  for (int i = 0; i < count; i++) data[i] = i ^ rank;
  if (rank) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  for (int i = 0; !rank && i < 3; i++) {
    MPI_Recv(data, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("%d", use_large_frame(data[0] * 30000, data[0]));
    if (!first) first = data[0];
  }
  MPI_Bcast(&first, 1, MPI_INT, 0, MPI_COMM_WORLD);
  for (int i = 1; i < count; i++) data[i] += first;
  MPI_Barrier(MPI_COMM_WORLD);
  for (int i = 1; i < count; i++) assert(data[i] == (i ^ rank) + first);
  if (rank == 2 && first == 3 && !strcmp(argv[1], "overrun")) return data[count]; /* HERE */
  free(data);
  MPI_Finalize();
  return 0;
}
