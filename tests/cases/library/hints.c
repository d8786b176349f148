// What a hint asserts is checked.
// check: -p=2 -- mpi_assert_no_any_source => mpi/invalid-arg/false-hint at:probe says:MPI_ANY_SOURCE
// check: -p=2 -- mpi_assert_no_any_tag => mpi/invalid-arg/false-hint at:receive says:MPI_ANY_TAG
// check: -p=2 -- mpi_assert_exact_length => mpi/invalid-arg/false-hint at:receive says:exact_length
// check: -p=2 -- same_size => mpi/invalid-arg/false-hint at:window says:same_size
// check: -p=2 -- same_disp_unit => ok
// check: -p=2 -- no_locks => mpi/rma-sync/false-assertion at:lock
// check: -p=2 -- mpi_assert_strict_persistent_collective_ordering => bounded says:hint
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int cells[2] = {0}, got[2];
  MPI_Info info;
  MPI_Comm comm;
  MPI_Win win;
  MPI_Request barrier;
  MPI_Info_create(&info);
  MPI_Info_set(info, argv[1], "true");
  MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &comm);
  if (rank == 0) {
    MPI_Send(cells, 1, MPI_INT, 1, 0, comm);
  } else {
    MPI_Probe(MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE);             /* HERE:probe */
    MPI_Recv(got, 2, MPI_INT, 0, MPI_ANY_TAG, comm, MPI_STATUS_IGNORE); /* HERE:receive */
  }
  MPI_Barrier_init(comm, MPI_INFO_NULL, &barrier);
  MPI_Request_free(&barrier);
  MPI_Win_create(cells, 4 + 4 * rank, 4, rank ? info : MPI_INFO_NULL, comm, &win); /* HERE:window */
  if (rank == 0) {
    MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win); /* HERE:lock */
    MPI_Win_unlock(1, win);
  }
  MPI_Win_free(&win);
  MPI_Comm_free(&comm);
  MPI_Info_free(&info);
  MPI_Finalize();
}
