// A variable ends with its block, and with its function also where that is inlined.
// flags: -O2
// check: -p=2 -- right => ok
// check: -p=2 -- helper => mem/pending-buffer-lost says:post says:value at:helper
// check: -p=2 -- block => warn:mem/buffer-out-of-scope says:block says:copy at:block
// check: -p=2 -- window => mem/window-memory-lost says:cells at:window
#include <mpi.h>
#include <string.h>

#define INLINED static inline __attribute__((always_inline))

INLINED long doubled(long value) {
  return 2 * value;
}

INLINED void post(long value, int to, MPI_Request *request) {
  for (int i = 0; i < to; i++) {
    value = doubled(value);
  }
  MPI_Isend(&value, 1, MPI_LONG, to, 0, MPI_COMM_WORLD, request); /* HERE:helper */
}

INLINED void post_from(const long *value, int to, MPI_Request *request) {
  MPI_Isend(value, 1, MPI_LONG, to, 0, MPI_COMM_WORLD, request);
}

INLINED void finish(MPI_Request *request) {
  MPI_Wait(request, MPI_STATUS_IGNORE);
}

INLINED void expose(MPI_Win *window) {
  int cells[4] = {0};
  MPI_Win_create(cells, sizeof cells, 1, MPI_INFO_NULL, MPI_COMM_WORLD, window); /* HERE:window */
}

// An optimiser may make one call of the two waits.
__attribute__((noinline)) long hand_over(int rank) {
  MPI_Request request;
  long got = 0;
  if (rank == 0) {
    long own = 1;
    MPI_Isend(&own, 1, MPI_LONG, 1, 1, MPI_COMM_WORLD, &request);
    finish(&request);
  } else {
    MPI_Irecv(&got, 1, MPI_LONG, 0, 1, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  return got;
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Request request;
  long mine = hand_over(rank), got;
  if (!strcmp(argv[1], "helper")) {
    post(mine, 1 - rank, &request);
  } else if (!strcmp(argv[1], "block")) {
    long copy = mine;
    MPI_Issend(&copy, 1, MPI_LONG, 1 - rank, 0, MPI_COMM_WORLD, &request); /* HERE:block */
  } else {
    post_from(&mine, 1 - rank, &request);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  MPI_Recv(&got, 1, MPI_LONG, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (!strcmp(argv[1], "window")) {
    MPI_Win window;
    expose(&window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
  }
  MPI_Finalize();
  return 0;
}
