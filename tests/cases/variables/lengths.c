// A variable-length array has a size and a type, which may differ from call to call.
// check: -p=2 -- right => ok
// check: -p=1 -- short => mpi/variable-too-small says:values at:values
// check: -p=1 -- type => mpi/variable-type says:values at:values
// check: -p=1 -- grid => mpi/variable-too-small says:grid at:grid
// check: -p=1 -- statuses => mpi/variable-too-small says:statuses at:statuses
#include <mpi.h>
#include <string.h>

#define IS(word) !strcmp(which, word)

__attribute__((noinline)) long share(long length, int count, MPI_Datatype type) {
  int values[length];
  memset(values, 0, sizeof values);
  MPI_Bcast(values, count, type, 0, MPI_COMM_WORLD); /* HERE:values */
  return values[0] + length;
}

__attribute__((noinline)) long share_grid(long rows, long columns, int count) {
  double grid[rows][columns];
  memset(grid, 0, sizeof grid);
  MPI_Bcast(grid[1], count, MPI_DOUBLE, 0, MPI_COMM_WORLD); /* HERE:grid */
  return (long)grid[0][0] + rows + columns;
}

__attribute__((noinline)) void wait_for(int count, int room) {
  MPI_Request requests[count];
  MPI_Status statuses[room];
  for (int i = 0; i < count; i++) MPI_Ibarrier(MPI_COMM_WORLD, &requests[i]);
  MPI_Waitall(count, requests, statuses); /* HERE:statuses */
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const char *which = argv[1];
  for (int length = argc + 2; length >= argc + 2 - IS("short"); length--) share(length, 4, IS("type") ? MPI_FLOAT : MPI_INT);
  share_grid(argc + 1, argc, 4 + IS("grid"));
  wait_for(argc + 2, IS("statuses") ? argc : argc + 2);
  MPI_Finalize();
  return 0;
}
