// Blocks that hold something other than what one of their pointers says. None may raise an alarm.
// check: -p=2 => ok
// check: -p=2 => bounded says:variables/heap-type
#include <mpi.h>
#include <stdlib.h>

#define SHARE(buffer, count, type) MPI_Bcast(buffer, count, type, 0, MPI_COMM_WORLD)

double *scratch;
int *stale;

static void share_reused(void) {
  int *numbers = (int *)scratch;
  SHARE(numbers, 4, MPI_INT);
}

static void share_carved(int length) {
  int *counts = calloc(length, sizeof(int) + sizeof(double));
  double *values = (double *)(counts + length);
  SHARE(counts, length, MPI_INT);
  SHARE(values + 1, 2, MPI_DOUBLE);
  free(counts);
}

static void share_after_header(void) {
  struct header {
    long length;
  } *message = calloc(1, sizeof *message + 4 * sizeof(double));
  SHARE(message + 1, 4, MPI_DOUBLE);
  free(message);
}

static void share_after_rows(void) {
  double **rows = calloc(1, 2 * sizeof *rows + 8 * sizeof **rows);
  rows[0] = (double *)(rows + 2);
  rows[1] = rows[0] + 4;
  SHARE(rows[0], 8, MPI_DOUBLE);
  free(rows);
}

// The allocator gives the place of a freed block to another once the rank has come to a choice.
static void share_in_freed_place(int rank) {
  MPI_Request request;
  int token = 0;
  stale = calloc(8, sizeof *stale);
  SHARE(stale, 8, MPI_INT);
  free(stale);
  MPI_Isend(&rank, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, &request);
  MPI_Recv(&token, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  void *raw = calloc(4, sizeof(double));
  SHARE(raw, 4, MPI_DOUBLE);
  free(raw);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  scratch = calloc(4, sizeof *scratch);
  share_in_freed_place(rank);
  share_reused();
  share_carved(argc + 3);
  share_after_header();
  share_after_rows();
  MPI_Finalize();
  return 0;
}
