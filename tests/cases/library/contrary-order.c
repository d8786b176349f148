// A hint that gives up order is taken at its word, and no further.
// check: -p=2 -- mpi_assert_allow_overtaking true => base/assertion at:messages
// check: -p=2 -- mpi_assert_allow_overtaking false => ok
// check: -p=2 -- accumulate_ordering none => base/assertion at:atomics
// check: -p=2 -- accumulate_ordering rar,raw,war => base/assertion at:atomics
// check: -p=2 -- accumulate_ordering waw => ok
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int values[2] = {1, 2}, got[2] = {1, 2}, cell = 0;
  MPI_Info info;
  MPI_Comm comm;
  MPI_Win win;
  MPI_Request requests[2];
  MPI_Info_create(&info);
  MPI_Info_set(info, argv[1], argv[2]);
  MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &comm);
  for (int i = 0; i < 2; i++) {
    if (rank == 0) MPI_Isend(&values[i], 1, MPI_INT, 1, 0, comm, &requests[i]);
    if (rank == 1) MPI_Irecv(&got[i], 1, MPI_INT, 0, 0, comm, &requests[i]);
  }
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  assert(got[0] == 1 && got[1] == 2); /* HERE:messages */
  MPI_Win_create(&cell, sizeof cell, 1, info, comm, &win);
  MPI_Win_fence(0, win);
  for (int i = 0; i < 2; i++) MPI_Accumulate(&values[i], 1, MPI_INT, !rank, 0, 1, MPI_INT, MPI_REPLACE, win);
  MPI_Win_fence(0, win);
  assert(cell == 2); /* HERE:atomics */
  MPI_Win_free(&win);
  MPI_Comm_free(&comm);
  MPI_Info_free(&info);
  MPI_Finalize();
}
