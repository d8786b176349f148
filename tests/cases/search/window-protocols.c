// Ways in which programs order their accesses to windows, and the same with the order missing.
// check: -p=3 -- queue-lock => ok
// check: -p=3 -- spin-lock => ok
// check: -p=3 -- spin-lock broken => mpi/rma-race at:get at:put
// check: -p=2 -- polled-flag => ok
// check: -p=2 -- polled-flag broken => mpi/rma-race at:load at:data
// check: -p=3 -- flushing-loops => ok
// check: -p=2 -- backing-off => ok
// check: -p=2 -- never-set => mpi/livelock at:never-set
// check: -p=3 -- passing-value => base/assertion at:passing-value
// check: -p=4 -- sums => ok outputs:0=1
// check: -p=2 -- reading-loop => mpi/rma-race at:sum at:atomic
// check: -p=2 -- no-check => mpi/rma-sync/broken-assertion at:no-check
// check: -p=2 -- get-into-window => ok
// check: -p=2 -- get-into-window broken => mpi/rma-race at:own-get at:other-get
// check: -p=2 -- no-store => ok
// check: -p=2 -- no-store broken => mpi/rma-sync/false-assertion at:store at:fence says:MPI_MODE_NOSTORE
// check: -p=3 -- shifted => mpi/rma-race at:shifted says:elements
// check: -p=2 -- columns => ok
// check: -p=2 -- columns broken => mpi/rma-race at:columns-put at:columns-store
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { DATA, FLAG, TAIL, NEXT, CELLS };

static int rank, size, broken;
static volatile int *cells;
static MPI_Win window;

static int atomically(MPI_Op operation, int value, int target, int cell) {
  int old;
  MPI_Fetch_and_op(&value, &old, MPI_INT, target, cell, operation, window); /* HERE:atomic */
  MPI_Win_flush(target, window);
  return old;
}

static int swap(int expected, int value, int cell) {
  int old;
  MPI_Compare_and_swap(&value, &expected, &old, MPI_INT, 0, cell, window);
  MPI_Win_flush(0, window);
  return old;
}

static void increment(void) {
  static int value;
  MPI_Get(&value, 1, MPI_INT, 0, DATA, 1, MPI_INT, window); /* HERE:get */
  MPI_Win_flush(0, window);
  value++;
  MPI_Put(&value, 1, MPI_INT, 0, DATA, 1, MPI_INT, window); /* HERE:put */
  if (!broken) MPI_Win_flush(0, window);
}

// Mellor-Crummey and Scott's. Ranks are numbered from 1 here.
static void queue_lock(void) {
  int before = atomically(MPI_REPLACE, rank + 1, 0, TAIL), next;
  if (before) {
    atomically(MPI_REPLACE, rank + 1, before - 1, NEXT);
    while (!atomically(MPI_NO_OP, 0, rank, FLAG)) continue;
  }
  increment();
  if (swap(rank + 1, 0, TAIL) == rank + 1) return;
  while (!(next = atomically(MPI_NO_OP, 0, rank, NEXT))) continue;
  atomically(MPI_REPLACE, 1, next - 1, FLAG);
}

static void spin_lock(void) {
  while (swap(0, 1, FLAG)) continue;
  increment();
  atomically(MPI_REPLACE, 0, 0, FLAG);
}

static void polled_flag(int set) {
  static const int one = 1;
  if (rank == 0) {
    while (!cells[FLAG]) MPI_Win_sync(window); /* HERE:never-set */
    assert(cells[DATA] == 1); /* HERE:load */
    return;
  }
  MPI_Put(&one, 1, MPI_INT, 0, DATA, 1, MPI_INT, window); /* HERE:data */
  if (!broken) MPI_Win_flush(0, window);
  if (set) MPI_Accumulate(&one, 1, MPI_INT, 0, FLAG, 1, MPI_INT, MPI_REPLACE, window);
  MPI_Win_flush(0, window);
}

// One instruction loads the flags of all ranks, which lie side by side.
static void flushing_loops(void) {
  if (rank != 0) atomically(MPI_REPLACE, 1, 0, rank);
  for (int i = 1; rank == 0 && i < size; i++)
    for (; !cells[i]; MPI_Win_sync(window)) MPI_Win_flush_all(window);
}

static void backing_off(void) {
  if (rank != 0) atomically(MPI_REPLACE, 1, 0, FLAG);
  while (!atomically(MPI_NO_OP, 0, 0, FLAG)) usleep(10);
}

static void passing_value(void) {
  int seen;
  if (rank != 0) {
    atomically(MPI_SUM, 1, 0, FLAG);
    return;
  }
  while (!(seen = cells[FLAG])) MPI_Win_sync(window);
  assert(seen == 2); /* HERE:passing-value */
}

// It reads other bytes on each lap, so it doesn't poll.
static void reading_loop(void) {
  if (rank != 0) atomically(MPI_SUM, 1, 0, FLAG);
  for (int i = 0, sum = 0; rank == 0 && i < CELLS; i++, MPI_Win_sync(window)) sum += cells[i]; /* HERE:sum */
}

static void get_into_window(void) {
  int copy;
  if (rank == 0) MPI_Get((int *)&cells[DATA], 1, MPI_INT, 1, TAIL, 1, MPI_INT, window); /* HERE:own-get */
  if (rank == 0 && !broken) MPI_Win_flush_local(1, window);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) return;
  MPI_Get(&copy, 1, MPI_INT, 0, DATA, 1, MPI_INT, window); /* HERE:other-get */
  MPI_Win_flush(0, window);
  assert(copy == 0);
}

static void passive(const char *mode) {
  MPI_Win_lock_all(0, window);
  if (!strcmp(mode, "queue-lock")) queue_lock();
  if (!strcmp(mode, "spin-lock")) spin_lock();
  if (!strcmp(mode, "polled-flag") || !strcmp(mode, "never-set")) polled_flag(mode[0] == 'p');
  if (!strcmp(mode, "flushing-loops")) flushing_loops();
  if (!strcmp(mode, "backing-off")) backing_off();
  if (!strcmp(mode, "passing-value")) passing_value();
  if (!strcmp(mode, "reading-loop")) reading_loop();
  if (!strcmp(mode, "get-into-window")) get_into_window();
  MPI_Win_unlock_all(window);
  MPI_Barrier(MPI_COMM_WORLD);
  if (strstr(mode, "-lock") && rank == 0) assert(cells[DATA] == size);
}

// Floating-point sums depend on their order, but those of different cells are independent.
static void sums(void) {
  static const float one = 1;
  MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
  for (int target = 0; target < size; target++)
    for (int cell = 0; cell < CELLS; cell++) MPI_Accumulate(&one, 1, MPI_FLOAT, target, cell, 1, MPI_FLOAT, MPI_SUM, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  printf("%d\n", cells[DATA]);
}

static void fenced(const char *mode) {
  static const int one = 1;
  MPI_Datatype shifted;
  MPI_Type_create_hindexed_block(1, 1, &(MPI_Aint){2 * rank}, MPI_INT, &shifted);
  MPI_Type_commit(&shifted);
  MPI_Win_fence(0, window);
  if (!strcmp(mode, "shifted") && rank != 0) MPI_Accumulate(&one, 1, MPI_INT, 0, 0, 1, shifted, MPI_SUM, window); /* HERE:shifted */
  if (!strcmp(mode, "columns")) {
    MPI_Put(&one, 1, MPI_INT, 1 - rank, broken ? TAIL : NEXT, 1, MPI_INT, window); /* HERE:columns-put */
    for (int i = 0; i < CELLS; i += 2) cells[i] = 1; /* HERE:columns-store */
  }
  if (!strcmp(mode, "no-store") && broken) cells[DATA] = 1; /* HERE:store */
  MPI_Win_fence(strcmp(mode, "no-store") ? 0 : MPI_MODE_NOSTORE, window); /* HERE:fence */
  MPI_Type_free(&shifted);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  broken = argc > 2;
  MPI_Win_allocate(CELLS * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &window);
  for (int i = 0; i < CELLS; i++) cells[i] = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  if (!strcmp(argv[1], "sums")) {
    sums();
  } else if (!strcmp(argv[1], "no-check")) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, MPI_MODE_NOCHECK, window); /* HERE:no-check */
    MPI_Win_unlock(0, window);
  } else if (strstr("no-store shifted columns", argv[1])) {
    fenced(argv[1]);
  } else {
    passive(argv[1]);
  }
  MPI_Win_free(&window);
  MPI_Finalize();
  return 0;
}
