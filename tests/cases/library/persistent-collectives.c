// Persistent collectives match in the order in which they were made, however they are started.
// check: -p=3 -- none => ok
// check: -p=3 -- operation => mpi/collective-mismatch/operation at:operation says:MPI_MAX says:MPI_SUM
// check: -p=3 -- count => mpi/collective-mismatch/count at:start
// check: -p=3 -- touched => mem/read-of-pending-buffer at:touched
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int values[2] = {0}, total;
  MPI_Request requests[2];
  MPI_Bcast_init(values, 1 + (IS("count") && rank), MPI_INT, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  MPI_Allreduce_init(MPI_IN_PLACE, &total, 1, MPI_INT, IS("operation") && rank ? MPI_MAX : MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]); /* HERE:operation */
  for (int round = 1; round <= 2; round++) {
    values[0] = total = round * (rank + 1);
    MPI_Start(&requests[rank % 2]); /* HERE:start */
    MPI_Start(&requests[1 - rank % 2]);
    if (IS("touched")) printf("%d\n", total); /* HERE:touched */
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    assert(values[0] == round && total == 6 * round);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
  MPI_Finalize();
  return 0;
}
