// Rank 1's heartbeats are counted, so there is no end to the states. The error needs three turns away from them.
// check: -p=3 --max-states=100000 => base/assertion
// check: -p=3 --max-states=100000 --search=bfs => base/assertion
#include <assert.h>
#include <mpi.h>
#include <stddef.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int heard[3] = {0};;) {
    MPI_Status status;
    if (rank != 0) {
      MPI_Ssend(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
      continue;
    }
    MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
    heard[status.MPI_SOURCE]++;
    assert(heard[2] < 3 || heard[1] > 2); /* HERE */
  }
}
