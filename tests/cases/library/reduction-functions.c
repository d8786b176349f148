// A user operation on a struct with gaps, whose function must neither communicate nor exit.
// check: -p=3 -- none => ok
// check: -p=3 -- communicate => mpi/communication-in-callback at:communicate says:MPI_Barrier
// check: -p=3 -- exit => base/exit-in-callback at:exit says:exits
// check: -p=3 -- predefined => mpi/invalid-arg/operation at:predefined says:derived
// check: -p=3 -- characters => warn:mpi/invalid-arg/unportable-operation at:characters says:MPI_CHAR
#include <stddef.h>
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(variant, word)

static const char *variant;

struct number {
  char digits;
  double value;
};

static void concatenate(void *left_items, void *right_items, int *count, MPI_Datatype *type) {
  if (IS("communicate")) MPI_Barrier(MPI_COMM_SELF); /* HERE:communicate */
  if (IS("exit")) exit(0);
  struct number *left = left_items, *right = right_items;
  for (int i = 0; i < *count; i++) {
    struct number joined = left[i];
    for (int digit = 0; digit < right[i].digits; digit++) joined.value *= 10;
    right[i] = (struct number){joined.digits + right[i].digits, joined.value + right[i].value};
  }
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  variant = argv[1];
  MPI_Datatype type;
  MPI_Op op;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, offsetof(struct number, value)}, (MPI_Datatype[]){MPI_CHAR, MPI_DOUBLE}, &type);
  MPI_Type_commit(&type);
  MPI_Op_create(concatenate, 0, &op);
  struct number numbers[2] = {{1, rank + 1}, {1, 9 - rank}};
  MPI_Request request;
  MPI_Iallreduce(MPI_IN_PLACE, numbers, 2, type, IS("predefined") ? MPI_SUM : op, MPI_COMM_WORLD, &request); /* HERE:predefined */
  MPI_Type_free(&type);
  MPI_Op_free(&op);
  MPI_Wait(&request, MPI_STATUS_IGNORE); /* HERE:exit */
  assert(numbers[0].digits == 3 && numbers[0].value == 123 && numbers[1].value == 987);
  if (IS("characters")) MPI_Allreduce(MPI_IN_PLACE, &numbers[0].digits, 1, MPI_CHAR, MPI_SUM, MPI_COMM_WORLD); /* HERE:characters */
  MPI_Finalize();
  return 0;
}
