// Mappings, of memory and of files, are part of the state.
// check: -p=2 -- fine => ok
// check: -p=2 -- unmapped => mem/invalid-read at:unmapped
// check: -p=2 -- protected => mem/invalid-write at:protected says:write
// check: -p=2 -- still-mapped => incomplete says:mapped
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <mpi.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  char *memory = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memory[5000] = (char)(rank + 1);
  memory = mremap(memory, 8192, 1L << 30, MREMAP_MAYMOVE);
  mprotect(memory, 4096, PROT_READ);
  if (rank == 0) {
    int file = open("mapped", O_RDWR | O_CREAT, 0600);
    assert(!ftruncate(file, 6));
    char *bytes = strcpy(mmap(NULL, 6, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0), "hello");
    if (!IS("still-mapped")) munmap(bytes, 6);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  assert(!strcmp(mmap(NULL, 6, PROT_READ, MAP_PRIVATE, open("mapped", O_RDONLY), 0), "hello"));
  assert(memory[5000] == rank + 1 && !memory[0] && !memory[1 << 29]);
  if (IS("protected")) memory[1] = 1; /* HERE:protected */
  munmap(memory, 1L << 30);
  if (IS("unmapped")) return memory[0]; /* HERE:unmapped */
  MPI_Finalize();
  return 0;
}
