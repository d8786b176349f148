// Ranks of a node hand data over with atomics and flags, and without any call of MPI.
// check: -p=2 -- release => ok
// check: -p=2 -- volatile => ok
// check: -p=2 -- yield => ok
// check: -p=2 -- sync => ok
// check: -p=2 -- once => ok outputs:1=2
// check: -p=2 -- early => mpi/data-race at:early at:read
// check: -p=3 -- tickets => ok outputs:0=3
// check: -p=3 -- spinlock => ok outputs:0=3
// check: -p=2 -- careless => mpi/data-race at:careless
// check: -p=2 -- mixed => mpi/data-race at:mixed
// check: -p=2 -- dekker => ok outputs:0=2
// check: -p=2 -- never => mpi/livelock at:never
#include <assert.h>
#include <mpi.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static struct {
  int data, count;
  atomic_int flags[2];
  volatile int plain;
} *shared;

static const char *mode;

static int is(const char *name) { return !strcmp(mode, name); }

static void produce(MPI_Win win) {
  if (is("early")) atomic_store_explicit(shared->flags, 1, memory_order_release);
  shared->data = 42; /* HERE:early */
  if (is("sync")) MPI_Win_sync(win);
  if (is("release") || is("once")) atomic_store_explicit(shared->flags, 1, memory_order_release);
  if (is("volatile") || is("yield") || is("sync")) shared->plain = 1;
}

static void consume(MPI_Win win) {
  if (is("once")) {
    printf("%d\n", atomic_load_explicit(shared->flags, memory_order_acquire) ? shared->data : 0);
    return;
  }
  while ((is("release") || is("early") || is("never")) && !atomic_load_explicit(shared->flags, memory_order_acquire)) continue; /* HERE:never */
  if (is("volatile"))
    while (!shared->plain) continue;
  while (is("yield") && !shared->plain) sched_yield();
  while (is("sync") && !shared->plain) MPI_Win_sync(win);
  assert(shared->data == 42); /* HERE:read */
}

static void compete(int rank) {
  int locks = is("spinlock") || rank;
  while (locks && atomic_exchange(shared->flags, 1)) continue;
  printf("%d\n", shared->count++); /* HERE:careless */
  if (locks) atomic_store_explicit(shared->flags, 0, memory_order_release);
}

int main(int argc, char **argv) {
  int rank, unit;
  MPI_Aint bytes;
  MPI_Win win;
  mode = argv[1];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_allocate_shared(rank ? 0 : sizeof *shared, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &shared, &win);
  MPI_Win_shared_query(win, MPI_PROC_NULL, &bytes, &unit, &shared);
  if (!rank) memset(shared, 0, sizeof *shared);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, win);
  if (is("tickets")) {
    printf("%d\n", atomic_fetch_add(shared->flags, 1));
  } else if (is("spinlock") || is("careless")) {
    compete(rank);
  } else if (is("mixed")) {
    if (rank) __atomic_fetch_add(&shared->count, 1, __ATOMIC_SEQ_CST);
    if (!rank) shared->count++; /* HERE:mixed */
  } else if (is("dekker")) {
    shared->flags[rank] = 1;
    int seen = shared->flags[!rank], both;
    MPI_Allreduce(&seen, &both, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    printf("%d\n", both);
  } else {
    (rank ? consume : produce)(win);
  }
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
  MPI_Finalize();
}
