// Correct on every platform: one rank's clock decides for all, a watchdog gives up on purpose, a sum is compared with a
// tolerance, a reordered rank is asked for again, and padding that was never written is copied.
// flags: -lm
// check: -p=3 => ok
// check: -p=3 => bounded says:watchdog
#include <assert.h>
#include <math.h>
#include <mpi.h>
#include <stdlib.h>

struct cell {
  char kind;
  double mass;
};

int main(int argc, char **argv) {
  int rank, size, left, right, from, done = 0;
  MPI_Comm ring;
  MPI_Request requests[2];
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Cart_create(MPI_COMM_WORLD, 1, &size, (int[]){1}, 1, &ring);
  MPI_Comm_rank(ring, &rank);
  MPI_Cart_shift(ring, 0, 1, &left, &right);
  double start = MPI_Wtime(), total;
  MPI_Irecv(&from, 1, MPI_INT, left, 0, ring, &requests[0]);
  MPI_Isend(&rank, 1, MPI_INT, right, 0, ring, &requests[1]);
  while (MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE), !done)
    if (MPI_Wtime() - start > 60) MPI_Abort(MPI_COMM_WORLD, 1);
  assert(from == left);

  struct cell *cells = malloc(2 * sizeof *cells);
  cells[0].kind = 'a', cells[0].mass = 0.1 * (rank + 1);
  cells[1] = cells[0];
  MPI_Allreduce(&cells[1].mass, &total, 1, MPI_DOUBLE, MPI_SUM, ring);
  assert(fabs(total - 0.6) < 1e-12);
  free(cells);

  int due = MPI_Wtime() - start > 0.001;
  MPI_Bcast(&due, 1, MPI_INT, 0, ring);
  if (due) MPI_Barrier(ring);
  MPI_Comm_free(&ring);
  MPI_Finalize();
}
