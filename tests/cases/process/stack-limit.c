// A rank may raise its own stack limit, here to so many MB, and then use so many.
// check: -p=1 -- 1100 16 => ok
// check: -p=2 -- 2000 1200 => incomplete says:stack
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <sys/resource.h>

static int work(size_t size) {
  volatile char grid[size];
  grid[0] = 0;
  return grid[0];
}

int main(int argc, char **argv) {
  struct rlimit limit;
  getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur = (rlim_t)atoi(argv[1]) << 20;
  assert(!setrlimit(RLIMIT_STACK, &limit) && !getrlimit(RLIMIT_STACK, &limit) && limit.rlim_cur >> 20 == (rlim_t)atoi(argv[1]));
  MPI_Init(&argc, &argv);
  int result = work((size_t)atoi(argv[2]) << 20);
  MPI_Finalize();
  return result;
}
