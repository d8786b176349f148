// The finding names the variable, and the member or element, that the datatype doesn't describe.
// check: -p=1 -- pointer => mpi/variable-type says:pointer
// check: -p=1 -- run => mpi/variable-type says:record.weight
// check: -p=1 -- element => mpi/variable-type says:records[1].weight
// check: -p=1 -- character => mpi/variable-type says:letter
// check: -p=1 -- static => mpi/variable-type says:calls
// check: -p=1 -- parameter => mpi/variable-type says:scale
// check: -p=1 -- offset => mpi/variable-too-small says:grid
// check: -p=1 -- column => mpi/variable-too-small says:grid
// check: -p=1 -- structs => mpi/variable-too-small says:records
#include <mpi.h>
#include <stddef.h>
#include <string.h>

#define IS(word) !strcmp(which, word)

static void share(void *buffer, int count, MPI_Datatype type) {
  MPI_Bcast(buffer, count, type, 0, MPI_COMM_WORLD); /* HERE */
}

static void misuse(const char *which, float scale) {
  static short calls[2];
  struct record {
    int ids[2];
    float weight;
  } record = {0}, records[2] = {0};
  int grid[3][4] = {{0}}, *row = grid[0], letter = 'a';
  MPI_Datatype column, whole;
  MPI_Type_vector(4, 1, 4, MPI_INT, &column);
  MPI_Type_create_struct(2, (int[]){2, 1}, (MPI_Aint[]){0, offsetof(struct record, weight)},
                         (MPI_Datatype[]){MPI_INT, MPI_FLOAT}, &whole);
  MPI_Type_commit(&column);
  MPI_Type_commit(&whole);
  if (IS("pointer")) share(&row, 4, MPI_INT);
  if (IS("run")) share(&record, 3, MPI_INT);
  if (IS("element")) share(&records[1].weight, 1, MPI_INT);
  if (IS("character")) share(&letter, 1, MPI_CHAR);
  if (IS("static")) share(calls, 1, MPI_INT);
  if (IS("parameter")) share(&scale, 1, MPI_DOUBLE);
  if (IS("offset")) share(grid[2], 5, MPI_INT);
  if (IS("column")) share(grid, 1, column);
  if (IS("structs")) share(records, 3, whole);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  misuse(argv[1], 1);
  MPI_Finalize();
  return 0;
}
