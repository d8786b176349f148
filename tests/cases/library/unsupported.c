// An unsupported function matters only once it is called, and a wrapper reaches the library through PMPI_.
// check: -p=2 -- none => ok
// check: -p=2 -- port => incomplete says:MPI_Close_port
// check: -p=2 -- nothing => warn:mpi/no-mpi-call
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

static int barriers;

int MPI_Barrier(MPI_Comm comm) {
  barriers++;
  return PMPI_Barrier(comm);
}

int main(int argc, char **argv) { /* HERE */
  if (IS("nothing")) return 0;
  MPI_Init(&argc, &argv);
  if (IS("port")) MPI_Close_port("port");
  MPI_Barrier(MPI_Comm_f2c(MPI_Comm_c2f(MPI_COMM_WORLD)));
  assert(barriers == 1);
  MPI_Finalize();
  return 0;
}
