// Datatypes and packed buffers that don't suit their calls.
// check: -p=1 -- none => ok
// check: -p=1 -- overlapping => mpi/overlapping-receive at:sendrecv says:once
// check: -p=1 -- aliased => mpi/aliased-buffers at:sendrecv says:overlap
// check: -p=1 -- pack => mpi/packing-overflow at:pack says:outbuf
// check: -p=1 -- constant => mpi/invalid-recv-buffer at:constant says:writable
// check: -p=1 -- dangling => mpi/invalid-send-buffer at:dangling says:returned
// check: -p=1 -- overflow => mpi/invalid-arg/count at:overflow says:bits
// check: -p=1 -- subarray => mpi/invalid-arg/value at:subarray says:array_of_starts
// check: -p=1 -- predefined => mpi/removing-buildin-datatype at:predefined says:MPI_INT
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

static int *dangling(void) {
  int local[3] = {1, 2, 3}, *volatile address = local;
  return address;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  static const int constants[3] = {1, 2, 3};
  int data[6] = {1, 2, 3, 4, 5, 6}, position = 0;
  unsigned char packed[12];
  MPI_Datatype even, type = MPI_INT;
  MPI_Type_vector(3, 1, IS("overlapping") ? 0 : 2, MPI_INT, &even);
  MPI_Type_commit(&even);
  MPI_Sendrecv(data, 1, even, 0, 0, data + (IS("aliased") ? 0 : 1), 1, even, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE); /* HERE:sendrecv */
  assert(data[1] == 1 && data[3] == 3 && data[5] == 5);
  MPI_Pack_external("external32", data, 1, even, packed, sizeof packed, &(MPI_Aint){0});
  assert(!memcmp(packed, "\0\0\0\1\0\0\0\3\0\0\0\5", sizeof packed));
  MPI_Pack(data, IS("pack") ? 4 : 3, MPI_INT, packed, sizeof packed, &position, MPI_COMM_SELF); /* HERE:pack */
  if (IS("constant")) MPI_Recv((void *)constants, 3, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE); /* HERE:constant */
  if (IS("dangling")) MPI_Bcast(dangling(), 3, MPI_INT, 0, MPI_COMM_SELF); /* HERE:dangling */
  if (IS("overflow")) MPI_Type_contiguous_c((MPI_Count)1 << 62, MPI_DOUBLE, &type); /* HERE:overflow */
  if (IS("subarray")) MPI_Type_create_subarray(1, (int[]){4}, (int[]){3}, (int[]){2}, MPI_ORDER_C, MPI_INT, &type); /* HERE:subarray */
  if (IS("predefined")) MPI_Type_free(&type); /* HERE:predefined */
  MPI_Type_free(&even);
  MPI_Finalize();
  return 0;
}
