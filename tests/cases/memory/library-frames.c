// The MPI library's accesses to its own frames are checked together, and its callers are found by learnt rules.
// flags: -O1 -fno-optimize-sibling-calls
// check: -p=2 --self-check -- varying-frames => ok
// check: -p=2 --self-check -- small-stack 16000 => bounded
// check: -p=2 -- small-stack 700 => mem/invalid-write at:call
// check: -p=2 -- small-stack 1100 => mem/invalid-write at:call
// check: -p=2 -- abandoned => mem/write-to-pending-buffer at:barrier
// check: -p=2 -- small-stack 1000 => mem/invalid-write at:call
// check: -p=2 -- overflow 0 => base/stack-overflow at:send
// check: -p=2 -- overflow 48 => base/stack-overflow at:send
// check: -p=2 -- overflow 96 => base/stack-overflow at:send
#include <mpi.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

static int rank;
static MPI_Request request;
static jmp_buf way_out;

static void exchange(void) {
  static int out, in;
  MPI_Sendrecv(&out, 1, MPI_INT, !rank, 0, &in, 1, MPI_INT, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* HERE:call */
}

// One large frame ends where two small ones do.
static __attribute__((noipa)) void descend(int depth, int size) {
  volatile char room[size];
  room[0] = 0;
  if (depth) descend(depth - 1, size);
  if (!depth) exchange();
  room[0]++;
}

static __attribute__((noipa)) void overflow(int size) {
  volatile char room[size];
  room[0] = 0;
  MPI_Send(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD); /* HERE:send */
  overflow(100);
}

// Its buffer lies where the library's next frames will, and nothing returns in between.
static __attribute__((noipa)) void abandon(void) {
  int buffer[44];
  MPI_Irecv(buffer, 44, MPI_INT, !rank, 1, MPI_COMM_WORLD, &request);
  __builtin_longjmp((void **)way_out, 1);
}

static void run_on_heap(size_t size) {
  static ucontext_t outer, inner;
  getcontext(&inner);
  inner.uc_stack = (stack_t){.ss_sp = malloc(size), .ss_size = size};
  inner.uc_link = &outer;
  makecontext(&inner, exchange, 0);
  swapcontext(&outer, &inner);
  free(inner.uc_stack.ss_sp);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#define IS(name) !strcmp(argv[1], name)
  for (int size = 16; IS("varying-frames") && size < 200; size += 16)
    for (int depth = 0; depth < 3; depth++) descend(depth, size);
  if (IS("small-stack")) run_on_heap(atoi(argv[2]));
  if (IS("overflow")) overflow(1 + atoi(argv[2]));
  if (IS("abandoned")) {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (!__builtin_setjmp((void **)way_out)) abandon();
    MPI_Barrier(MPI_COMM_WORLD); /* HERE:barrier */
  }
  MPI_Finalize();
  return 0;
}
