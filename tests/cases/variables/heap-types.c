// A block has the type of the pointers through which it is reached.
// check: -p=2 -- right => ok
// check: -p=1 -- local => mpi/variable-type says:field[0]
// check: -p=1 -- inside => mpi/variable-type says:field[3]
// check: -p=1 -- global => mpi/variable-type says:totals[0]
// check: -p=1 -- member => mpi/variable-type says:levels[1].weights[0]
// check: -p=1 -- row => mpi/variable-type says:rows[2][0]
// check: -p=1 -- struct => mpi/variable-type says:levels[0].count
// check: -p=1 -- sign => warn:mpi/variable-signedness says:totals
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define TYPE(word, wrong, right) (strcmp(which, word) ? (right) : (wrong))

struct level {
  int count;
  float *weights;
};

struct mesh {
  struct level *levels;
  long **rows;
};

long *totals;

static void share(void *buffer, int count, MPI_Datatype type) {
  MPI_Bcast(buffer, count, type, 0, MPI_COMM_WORLD); /* HERE */
}

__attribute__((noinline)) void share_mesh(const struct mesh *mesh, const char *which) {
  share(mesh->levels[1].weights, 2, TYPE("member", MPI_INT, MPI_FLOAT));
  share(mesh->rows[2], 2, TYPE("row", MPI_DOUBLE, MPI_LONG));
  share(&mesh->levels->count, 1, TYPE("struct", MPI_FLOAT, MPI_INT));
  mesh->levels->count++;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const char *which = argv[1];
  double *field = calloc(8, sizeof *field);
  struct mesh *mesh = malloc(sizeof *mesh);
  *mesh = (struct mesh){calloc(2, sizeof *mesh->levels), calloc(3, sizeof *mesh->rows)};
  mesh->levels[1].weights = calloc(2, sizeof(float));
  mesh->rows[2] = calloc(2, sizeof(long));
  totals = calloc(4, sizeof *totals);
  share(field, 4, TYPE("local", MPI_FLOAT, MPI_DOUBLE));
  share(field + 3, 4, TYPE("inside", MPI_LONG, MPI_DOUBLE));
  share(totals, 4, TYPE("global", MPI_INT, TYPE("sign", MPI_UNSIGNED_LONG, MPI_LONG)));
  share_mesh(mesh, which);
  free(mesh->rows[2]);
  free(mesh->rows);
  free(mesh->levels[1].weights);
  free(mesh->levels);
  free(mesh);
  free(field);
  MPI_Finalize();
  return 0;
}
