// Each member of a struct has the type that the derived datatype gives for its place.
// check: -p=2 -- right => ok
// check: -p=1 -- stack => mpi/variable-type says:one.mass
// check: -p=1 -- heap => mpi/variable-type says:many[1].mass
// check: -p=1 -- extent => mpi/variable-type says:few[0].flags
// check: -p=1 -- padding => mpi/variable-type says:displacements
// check: -p=1 -- sign => warn:mpi/variable-signedness says:one.id
// check: -p=1 -- pair => mpi/variable-type says:best.index
// check: -p=1 -- scattered => mpi/variable-type says:steps
#include <mpi.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(which, word)

struct particle {
  int id;
  double mass;
  long flags;
};

static void share(void *buffer, int count, MPI_Datatype type) {
  MPI_Bcast(buffer, count, type, 0, MPI_COMM_WORLD); /* HERE */
}

static void share_as(void *buffer, int count, MPI_Datatype id, MPI_Datatype mass, MPI_Aint extent) {
  MPI_Datatype members, type;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, offsetof(struct particle, mass)}, (MPI_Datatype[]){id, mass},
                         &members);
  MPI_Type_create_resized(members, 0, extent, &type);
  MPI_Type_commit(&type);
  share(buffer, count, type);
  MPI_Type_free(&type);
  MPI_Type_free(&members);
}

static void share_without_padding(void *buffer) {
  MPI_Datatype type;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, sizeof(int)}, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &type);
  MPI_Type_commit(&type);
  share(buffer, 1, type);
}

static void share_scattered(MPI_Datatype of_steps) {
  static double start, end;
  static long steps;
  MPI_Aint places[3];
  MPI_Datatype type;
  MPI_Get_address(&start, &places[0]);
  MPI_Get_address(&steps, &places[1]);
  MPI_Get_address(&end, &places[2]);
  MPI_Type_create_struct(3, (int[]){1, 1, 1}, places, (MPI_Datatype[]){MPI_DOUBLE, of_steps, MPI_DOUBLE}, &type);
  MPI_Type_commit(&type);
  share(MPI_BOTTOM, 1, type);
  MPI_Type_free(&type);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const char *which = argv[1];
  struct particle one = {0}, few[2] = {0}, *many = calloc(3, sizeof *many);
  struct {
    double value;
    long index;
  } best = {0};
  share_as(&one, 1, IS("sign") ? MPI_UNSIGNED : MPI_INT, IS("stack") ? MPI_FLOAT : MPI_DOUBLE, sizeof one);
  share_as(many + 1, 2, MPI_INT, IS("heap") ? MPI_FLOAT : MPI_DOUBLE, sizeof one);
  share_as(few, 2, MPI_INT, MPI_DOUBLE, IS("extent") ? offsetof(struct particle, flags) : sizeof one);
  if (IS("padding")) share_without_padding(&one);
  if (IS("pair")) share(&best, 1, MPI_DOUBLE_INT);
  share_scattered(IS("scattered") ? MPI_INT : MPI_LONG);
  free(many);
  MPI_Finalize();
  return 0;
}
