// Each worker reports how many samples it took, and then their sum. Rank 0 prints each worker's average.
// Whether it works depends on the order in which the messages arrive. To see why:
//
//   aislinn-cc -g average.c -o average
//   aislinn -p 3 average
#include <assert.h>
#include <mpi.h>
#include <stdio.h>

enum { COUNT_TAG, SUM_TAG };

static void report(int rank) {
  int count = 10 * rank;
  double sum = 0.5 * count; // every sample is 0.5
  MPI_Send(&count, 1, MPI_INT, 0, COUNT_TAG, MPI_COMM_WORLD);
  MPI_Send(&sum, 1, MPI_DOUBLE, 0, SUM_TAG, MPI_COMM_WORLD);
}

static void collect(void) {
  int count;
  double sum;
  MPI_Status status;
  MPI_Recv(&count, 1, MPI_INT, MPI_ANY_SOURCE, COUNT_TAG, MPI_COMM_WORLD, &status);
  MPI_Recv(&sum, 1, MPI_DOUBLE, MPI_ANY_SOURCE, SUM_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  printf("rank %d: average %g\n", status.MPI_SOURCE, sum / count);
  assert(sum / count == 0.5);
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 0)
    for (int worker = 1; worker < size; worker++) collect();
  else
    report(rank);
  MPI_Finalize();
  return 0;
}
