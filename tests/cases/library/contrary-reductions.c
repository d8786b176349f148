// The contrary platform takes a reduction's operands in another order, and in pieces, where the standard allows that.
// check: -p=3 -- none => ok
// check: -p=3 -- sum => base/assertion at:sum
// check: -p=3 --platforms=first -- sum => bounded says:Reductions
// check: -p=3 -- commutes => base/assertion at:digits
// check: -p=3 -- length => base/assertion at:digits
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

struct digits {
  int value, scale;
};

// Associative, but not commutative.
static void append(void *in, void *inout, int *length, MPI_Datatype *type) {
  struct digits *left = in, *right = inout;
  for (int i = 0; i < *length; i++)
    right[i] = (struct digits){left[i].value * right[i].scale + right[i].value, left[i].scale * right[i].scale};
}

static void append_both(void *in, void *inout, int *length, MPI_Datatype *type) {
  append(in, inout, &(int){2}, type);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double terms[] = {1, 1e16, -1e16}, sum;
  MPI_Allreduce(&terms[rank], &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  assert(sum == 0 || (sum == 1 && !IS("sum"))); /* HERE:sum */
  struct digits own[2] = {{rank + 1, 10}, {rank + 4, 10}}, all[2];
  const int firsts[] = {1, 12, 123}, seconds[] = {4, 45, 456};
  MPI_Op op;
  MPI_Op_create(IS("length") ? append_both : append, IS("commutes"), &op);
  MPI_Scan(own, all, 2, MPI_2INT, op, MPI_COMM_WORLD);
  assert(all[1].value == seconds[rank]); /* HERE:digits */
  assert(all[0].value == firsts[rank]);
  MPI_Op_free(&op);
  MPI_Finalize();
}
