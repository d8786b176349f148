// With mpi_assert_allow_overtaking, the program gives up the order of messages (MPI 4.1 7.4.4), but this one relies on it.
// check: -p=2 => base/assertion says:hints
// check: -p=2 --platforms=first => bounded says:Hints
#include <assert.h>
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Info info;
  MPI_Comm comm;
  MPI_Info_create(&info);
  MPI_Info_set(info, "mpi_assert_allow_overtaking", "true");
  MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &comm);
  for (int i = 0, x; i < 2; i++) {
    if (rank == 0) MPI_Send(&i, 1, MPI_INT, 1, 0, comm);
    else MPI_Recv(&x, 1, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE), assert(x == i); /* HERE */
  }
  MPI_Comm_free(&comm);
  MPI_Info_free(&info);
  MPI_Finalize();
  return 0;
}
