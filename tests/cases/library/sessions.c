// A program that uses a session instead of MPI_Init.
// check: -p=3 -- none => ok
// check: -p=3 -- world => mpi/init-missing at:world says:MPI_Init
// check: -p=3 -- open => mpi/finalize-missing at:open says:MPI_Session_finalize
// check: -p=3 -- tags => mpi/deadlock at:tags
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  MPI_Session session;
  MPI_Group group;
  MPI_Comm comm;
  int rank, total;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session); /* HERE:open */
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Group_rank(group, &rank);
  MPI_Comm_create_from_group(group, IS("tags") && rank ? "b" : "a", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm); /* HERE:tags */
  MPI_Allreduce(&rank, &total, 1, MPI_INT, MPI_SUM, IS("world") ? MPI_COMM_WORLD : comm); /* HERE:world */
  assert(total == 3);
  MPI_Comm_free(&comm);
  MPI_Group_free(&group);
  if (!IS("open")) MPI_Session_finalize(&session);
  return 0;
}
