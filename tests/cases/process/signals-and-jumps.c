// Handlers, timers, long jumps, other stacks and exit handlers belong to each rank and each schedule.
// check: -p=3 -- fine => ok outputs:0=2
// check: -p=3 -- unhandled => base/signal at:unhandled says:SIGTERM
// check: -p=3 -- alarm => base/signal at:alarm says:SIGALRM
#include <assert.h>
#include <mpi.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

static volatile sig_atomic_t caught;
static sigjmp_buf back;
static ucontext_t caller, callee;
static int first;

static void count(int signal) {
  caught += signal;
}

static void jump(int signal) {
  siglongjmp(back, signal);
}

static void goodbye(void) {
  printf("first was %d\n", first);
}

static void coroutine(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  swapcontext(&callee, &caller);
}

static void switch_stacks(char *stack, size_t size) {
  volatile int kept = 42;
  getcontext(&callee);
  callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
  makecontext(&callee, coroutine, 0);
  swapcontext(&caller, &callee);
  assert(kept == 42);
}

static void use_signals(void) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  sigprocmask(SIG_BLOCK, &set, NULL);
  raise(SIGUSR1);
  assert(!caught);
  sigprocmask(SIG_UNBLOCK, &set, NULL);
  assert(caught == (first == 2 ? 0 : SIGUSR1));
  caught = 0;
  signal(SIGALRM, count);
  alarm(5);
  assert(sleep(20) >= 14 && caught == SIGALRM);
  signal(SIGUSR2, jump);
  if (!sigsetjmp(back, 1)) kill(getpid(), SIGUSR2), abort();
}

int main(int argc, char **argv) {
  int rank, second;
  char stack[1 << 16];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  atexit(goodbye);
  signal(SIGUSR1, count);
  if (rank == 0) {
    MPI_Recv(&first, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (first == 2) signal(SIGUSR1, SIG_IGN);
    if (first == 2 && !strcmp(argv[1], "unhandled")) raise(SIGTERM); /* HERE:unhandled */
    if (first == 2 && !strcmp(argv[1], "alarm")) alarm(1), pause(); /* HERE:alarm */
    MPI_Recv(&second, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else {
    MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  }
  use_signals();
  switch_stacks(stack, sizeof stack);
  MPI_Finalize();
  return 0;
}
