// An optimiser inlines calls, realigns frames, and would give one slot to several variables and temporaries.
// flags: -O3 -no-pie
// check: -p=2 -- right => ok
// check: -p=2 -- inlined => mpi/variable-type says:total
// check: -p=2 -- block => mpi/variable-type says:reals
// check: -p=2 -- aligned => mpi/variable-too-small says:lanes
// check: -p=2 -- global => mpi/variable-type says:table
#include <mpi.h>
#include <string.h>

#define IS(word) !strcmp(which, word)

int table[100000];

static inline void share(void *buffer, int count, MPI_Datatype type) {
  MPI_Bcast(buffer, count, type, 0, MPI_COMM_WORLD); /* HERE */
}

static inline long share_total(MPI_Datatype type) {
  long total = 0;
  share(&total, 1, type);
  return total;
}

__attribute__((noinline)) static void share_blocks(const char *which, int rank) {
  double later[4];
  if (rank < 2) share((int[8]){0}, 8, MPI_INT);
  {
    int integers[16] = {0};
    share(integers, 16, MPI_INT);
  }
  {
    float reals[16] = {0};
    share(reals, 16, IS("block") ? MPI_INT : MPI_FLOAT);
  }
  memset(later, 0, sizeof later);
  share(later, 4, MPI_DOUBLE);
}

__attribute__((noinline)) static void share_aligned(const char *which, int length) {
  _Alignas(64) float lanes[16] = {0};
  int varying[length];
  memset(varying, 0, sizeof varying);
  share(varying, length, MPI_INT);
  share(lanes, 16 + IS("aligned"), MPI_FLOAT);
}

int main(int argc, char **argv) {
  int rank;
  const char *which = argv[1];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  share_total(IS("inlined") ? MPI_INT : MPI_LONG);
  share_blocks(which, rank);
  share_aligned(which, argc + 5);
  share(&table[99998], 1, IS("global") ? MPI_FLOAT : MPI_INT);
  MPI_Finalize();
  return 0;
}
