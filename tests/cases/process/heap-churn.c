// Many blocks of many sizes come and go, across steps and schedules, and each keeps its contents.
// check: -p=3 => ok
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCKS = 500 };

static unsigned char *blocks[BLOCKS];
static size_t sizes[BLOCKS];

static void churn(int rounds) {
  while (rounds--) {
    int i = rand() % BLOCKS;
    for (size_t at = 0; at < sizes[i]; at += 1 + at / 2) assert(blocks[i][at] == (unsigned char)i);
    free(blocks[i]);
    sizes[i] = rand() % 500 ? rand() % 300 : rand() % (3 << 20);
    blocks[i] = rand() % 8 ? calloc(sizes[i], 1) : memset(aligned_alloc(256, sizes[i]), 0, sizes[i]);
    for (size_t at = 0; at < sizes[i]; at += 1 + at / 2) assert(!blocks[i][at]);
    memset(blocks[i], i, sizes[i]);
  }
}

int main(int argc, char **argv) {
  int rank, sender;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  for (int i = 0; !rank && i < 2; i++) {
    MPI_Recv(&sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    srand(sender);
    churn(3000);
  }
  MPI_Finalize();
  return 0;
}
