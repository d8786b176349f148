// Ranks that do the same at the same time still get temporary files of their own.
// check: -p=3 => ok
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  FILE *unnamed = tmpfile();
  char name[] = "scratch-XXXXXX";
  int named = mkstemp(name);
  assert(unnamed && named >= 0);
  fputc(rank, unnamed);
  rewind(unnamed);
  MPI_Barrier(MPI_COMM_WORLD);
  assert(fgetc(unnamed) == rank);
  fclose(unnamed);
  close(named);
  unlink(name);
  MPI_Finalize();
  return 0;
}
