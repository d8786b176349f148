// Valgrind unrolls a short loop. Whichever copy of its body goes wrong, the finding names the line of the store.
// flags: -O1
// check: -p=1 -- 10 => mem/invalid-write
// check: -p=1 -- 11 => mem/invalid-write
// check: -p=1 -- 12 => mem/invalid-write
// check: -p=1 -- 13 => mem/invalid-write
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int count = atoi(argv[1]), *values = malloc(count * sizeof *values);
  for (int *value = values; value != values + count + argc; value++)
    *value = 1; /* HERE */
  MPI_Finalize();
  return values[0];
}
