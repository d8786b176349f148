// Memory that the program doesn't own: far from the heap on either side, the MPI library's, the tool's, and code.
// flags: -D_GNU_SOURCE
// check: -p=1 -- store -128 => mem/invalid-write at:store
// check: -p=1 -- store -2000000000 => mem/invalid-write at:store
// check: -p=1 -- store -4294967296 => mem/invalid-write at:store
// check: -p=1 -- store -8589934592 => mem/invalid-write at:store
// check: -p=1 -- store 400000000 => mem/invalid-write at:store
// check: -p=1 -- load -128 => mem/invalid-read at:load
// check: -p=1 -- load -2000000000 => mem/invalid-read at:load
// check: -p=1 -- load -8589934592 => mem/invalid-read at:load
// check: -p=1 -- load 1100000 => mem/invalid-read at:load
// check: -p=3 -- load 40000000 => mem/invalid-read at:load
// check: -p=1 -- copy -4096 => mem/invalid-read at:copy
// check: -p=1 -- transfer -4096 => mpi/invalid-send-buffer at:transfer
// check: -p=1 -- attribute 0 => mem/invalid-write at:attribute
// check: -p=1 -- number 0 => mem/invalid-read at:number says:freed
// check: -p=1 -- function 0 => mem/invalid-write at:function says:read-only
// check: -p=1 -- patch 0 => incomplete says:writable
#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

int main(int argc, char **argv) {
  int rank, size, found, *bound;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  long offset = atol(argv[2]);
  // The place lies inside the other ranks' blocks.
  char *field = calloc(rank == size - 1 ? 64 : 50000000, 1), *code = (char *)(uintptr_t)main, copy[64];
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &bound, &found);
  switch (argv[1][0]) {
  case 's': field[offset] = 1; break; /* HERE:store */
  case 'l': copy[0] = field[offset]; break; /* HERE:load */
  case 'c': memcpy(copy, field + offset, argc * 20); break; /* HERE:copy */
  case 't': MPI_Send(field + offset, 1, MPI_INT, 0, 0, MPI_COMM_WORLD); break; /* HERE:transfer */
  case 'a': *bound = 5; break; /* HERE:attribute */
  case 'n': free(field); return strtod(field + offset, NULL) > 1; /* HERE:number */
  case 'p': mprotect((void *)((uintptr_t)code & -4096), 4096, PROT_READ | PROT_WRITE | PROT_EXEC); break;
  case 'f': *code = 0; /* HERE:function */
  }
  free(field);
  MPI_Finalize();
}
