// Attribute callbacks run on duplication, on freeing and in MPI_Finalize, and may communicate.
// check: -p=2 -- none => ok
// check: -p=2 -- wrong-kind => mpi/invalid-arg/keyval at:wrong-kind says:datatype
// check: -p=2 -- failing => mpi/callback-failed at:failing says:callback
// check: -p=2 -- absent => warn:mpi/invalid-arg/attribute at:absent says:attribute
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

static int deleted;

static int copy(MPI_Comm comm, int keyval, void *failing, void *value, void *result, int *flag) {
  *(char **)result = (char *)value + 1;
  *flag = 1;
  return failing ? MPI_ERR_OTHER : MPI_SUCCESS;
}

static int delete(MPI_Comm comm, int keyval, void *value, void *extra) {
  int one = 1, ranks;
  MPI_Allreduce(&one, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  deleted += ranks;
  return MPI_SUCCESS;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int keyval, flag, *bound;
  char text[] = "ab", *value;
  MPI_Comm duplicate;
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &bound, &flag);
  assert(flag && *bound >= 32767);
  MPI_Comm_create_keyval(copy, delete, &keyval, IS("failing") ? text : NULL);
  if (IS("wrong-kind")) MPI_Type_set_attr(MPI_INT, keyval, text); /* HERE:wrong-kind */
  if (IS("absent")) MPI_Comm_delete_attr(MPI_COMM_WORLD, keyval); /* HERE:absent */
  MPI_Comm_set_attr(MPI_COMM_SELF, keyval, text);
  MPI_Comm_dup(MPI_COMM_SELF, &duplicate); /* HERE:failing */
  MPI_Comm_get_attr(duplicate, keyval, &value, &flag);
  assert(flag && *value == 'b');
  MPI_Comm_free_keyval(&keyval);
  MPI_Comm_free(&duplicate);
  assert(deleted == 2);
  MPI_Finalize();
  assert(deleted == 4);
  return 0;
}
