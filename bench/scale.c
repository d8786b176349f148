// scale KIND N, on 2 ranks: N operations are pending or unordered at once. Time should be linear in N.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static int rank, n, *cells;
static MPI_Request *requests;

// Rank 1 receives in the order of sending or against it, and waits for all at once or for each.
static void messages(int reversed, int one_by_one) {
  for (int i = 0; i < n; i++) {
    int at = rank == 1 && reversed ? n - 1 - i : i, tag = at % 32768;
    if (rank == 0) MPI_Isend(&cells[at], 1, MPI_INT, 1, tag, MPI_COMM_WORLD, &requests[i]);
    if (rank == 1) MPI_Irecv(&cells[at], 1, MPI_INT, 0, tag, MPI_COMM_WORLD, &requests[i]);
  }
  for (int i = 0; one_by_one && i < n; i++) MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
  MPI_Waitall(n, requests, MPI_STATUSES_IGNORE);
}

// All sends are pending while they are received one at a time.
static void backlog(void) {
  for (int i = 0; i < n; i++) {
    if (rank == 0) MPI_Isend(&cells[i], 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &requests[i]);
    if (rank == 1) MPI_Recv(&cells[i], 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  if (rank == 0) MPI_Waitall(n, requests, MPI_STATUSES_IGNORE);
}

static void barriers(void) {
  for (int i = 0; i < n; i++) MPI_Ibarrier(MPI_COMM_WORLD, &requests[i]);
  MPI_Waitall(n, requests, MPI_STATUSES_IGNORE);
}

static void accesses(const char *kind) {
  static const int one = 1;
  int *results = calloc(n, sizeof *results), locks = !strcmp(kind, "locks"), flushes = !strcmp(kind, "flushes");
  MPI_Win window;
  MPI_Win_create(cells, n * sizeof *cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(locks || flushes ? MPI_MODE_NOSUCCEED : 0, window);
  if (flushes) MPI_Win_lock_all(0, window);
  for (int i = 0; rank == 0 && i < n; i++) {
    if (locks) MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, window);
    if (!strcmp(kind, "gets")) MPI_Get(&results[i], 1, MPI_INT, 1, i, 1, MPI_INT, window);
    else if (!strcmp(kind, "sums")) MPI_Accumulate(&one, 1, MPI_INT, 1, i, 1, MPI_INT, MPI_SUM, window);
    else MPI_Put(&one, 1, MPI_INT, 1, i, 1, MPI_INT, window);
    if (flushes) MPI_Win_flush(1, window);
    if (locks) MPI_Win_unlock(1, window);
  }
  if (flushes) MPI_Win_unlock_all(window);
  if (!locks && !flushes) MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  MPI_Win_free(&window);
  free(results);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  n = atoi(argv[2]);
  cells = calloc(n, sizeof *cells);
  requests = calloc(n, sizeof *requests);
  if (!strcmp(argv[1], "pending")) messages(0, 0);
  else if (!strcmp(argv[1], "reversed")) messages(1, 0);
  else if (!strcmp(argv[1], "waits")) messages(0, 1);
  else if (!strcmp(argv[1], "backlog")) backlog();
  else if (!strcmp(argv[1], "barriers")) barriers();
  else accesses(argv[1]); // puts, gets, sums, locks or flushes
  free(cells);
  free(requests);
  MPI_Finalize();
  return 0;
}
