// MPI_Session_finalize may wait for the ranks of its communicators, unless those were disconnected.
// check: -p=2 -- disconnect => ok
// check: -p=2 -- outlives => bounded says:MPI_Finalize
// check: -p=2 -- free => mpi/deadlock
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Session session;
  MPI_Group group;
  MPI_Comm comm;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Group_free(&group);
  (IS("free") ? MPI_Comm_free : MPI_Comm_disconnect)(&comm);
  if (rank == 1) MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (!IS("outlives")) MPI_Session_finalize(&session); /* HERE */
  if (rank == 0) MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  if (IS("outlives")) MPI_Session_finalize(&session);
}
