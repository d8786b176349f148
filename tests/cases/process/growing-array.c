// A large array that grows or shrinks by one element moves only now and then, and is checked to the byte meanwhile.
// check: -p=1 -- grow => ok
// check: -p=1 -- past => mem/invalid-read at:past says:after
// check: -p=1 -- stale => mem/invalid-read at:stale says:freed
// check: -p=1 -- owned => mem/pending-buffer-lost at:owned
#include <assert.h>
#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>

enum { COUNT = 20000 };

int main(int argc, char **argv) {
  int *values = NULL, moves = 0, count = 0;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  for (int round = 0; round < COUNT + COUNT / 2; round++) {
    uintptr_t before = (uintptr_t)values;
    count += round < COUNT ? 1 : -1;
    values = realloc(values, count * sizeof *values);
    assert(round < COUNT || values[count - 1] == count);
    values[count - 1] = count;
    moves += count > 1024 && (uintptr_t)values != before;
  }
  assert(moves < 250);
  if (argv[1][0] == 'p') return values[count]; /* HERE:past */
  if (argv[1][0] == 'o') MPI_Isend(values, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  values = realloc(values, (count + 1) * sizeof *values); /* HERE:owned */
  int *fresh = calloc(count, sizeof *fresh), *grown = realloc(fresh, (count + 1) * sizeof *fresh);
  if (argv[1][0] == 's') return *fresh; /* HERE:stale */
  free(grown);
  free(values);
  MPI_Finalize();
}
