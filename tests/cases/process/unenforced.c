// What the checked process accepts without carrying it out is said.
// flags: -fopenmp
// check: -p=1 --threads=1 -- openmp => bounded says:one
// check: -p=1 -- context => bounded says:stacks
// check: -p=1 -- guard => bounded says:protection
// check: -p=1 -- huge => bounded says:protection
// check: -p=1 -- limit => bounded says:setrlimit
// check: -p=1 -- timer => bounded says:timer
// check: -p=2 -- alarm => bounded says:waited
// check: -p=1 -- dlclose => bounded says:dlclose
// check: -p=1 -- unfilled => bounded says:megabyte
#include <dlfcn.h>
#include <mpi.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

static _Alignas(4096) char page[4096];

static int *block;

static void nothing(void) {}

int main(int argc, char **argv) {
  ucontext_t context = {.uc_stack = {page, 0, sizeof page}};
  MPI_Init(&argc, &argv);
  switch (argv[1][0]) {
  case 'c': makecontext(&context, nothing, 0); break;
  case 'g': mprotect(page, sizeof page, PROT_NONE); break;
  case 'h': mmap(NULL, 17 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); break;
  case 'l': setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, 1 << 30}); break;
  case 't': setitimer(ITIMER_PROF, &(struct itimerval){{1}, {1}}, NULL); break;
  case 'a': alarm(60), MPI_Barrier(MPI_COMM_WORLD); break;
  case 'd': dlclose(dlopen("libm.so.6", RTLD_NOW)); break;
  case 'u': block = malloc(2 << 20), MPI_Sendrecv(block + 300000, 1, MPI_INT, 0, 0, &argc, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); break;
  default:
#pragma omp parallel
    nothing();
  }
  MPI_Finalize();
}
