// The ways in which one thread waits until another has received a message. All are right.
// flags: -pthread
// check: -p=2 -- spin => ok
// check: -p=2 -- counting => ok
// check: -p=2 -- pause => ok
// check: -p=2 -- yield => ok
// check: -p=2 -- sleep => ok
// check: -p=2 -- timed => ok
// check: -p=2 -- semaphore => ok
// check: -p=2 -- barrier => ok
// check: -p=2 -- generalized => ok
// check: -p=2 -- polling => ok
// check: -p=2 -- watchdog => ok
#include <assert.h>
#include <mpi.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int rank, mail = -1;
static _Thread_local int own = 5;
static atomic_int done;
static const char *mode;
static sem_t semaphore;
static pthread_barrier_t barrier;
static MPI_Request generalized;

static int is(const char *name) { return !strcmp(mode, name); }

static int query(void *state, MPI_Status *status) { return MPI_SUCCESS; }
static int release(void *state) { return MPI_SUCCESS; }
static int cancel(void *state, int complete) { return MPI_SUCCESS; }

static void *listener(void *unused) {
  for (int found = 0; is("polling") && !found; usleep(10)) MPI_Iprobe(1 - rank, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  MPI_Recv(&mail, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  own++;
  done = 1;
  sem_post(&semaphore);
  if (is("barrier")) pthread_barrier_wait(&barrier);
  if (is("generalized")) MPI_Grequest_complete(generalized);
  return unused;
}

static void *watchdog(void *unused) {
  sleep(60);
  abort();
}

static void await(void) {
  struct timespec deadline;
  if (is("semaphore") || is("polling") || is("watchdog")) sem_wait(&semaphore);
  if (is("barrier")) pthread_barrier_wait(&barrier);
  if (is("generalized")) MPI_Wait(&generalized, MPI_STATUS_IGNORE);
  if (is("timed")) {
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    assert(!sem_timedwait(&semaphore, &deadline));
  }
  for (volatile long laps = 0; !done;) {
    if (is("counting")) laps++;
    if (is("pause")) __builtin_ia32_pause();
    if (is("yield")) sched_yield();
    if (is("sleep")) usleep(100);
  }
}

int main(int argc, char **argv) {
  int provided;
  pthread_t thread, dog;
  mode = argv[1];
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sem_init(&semaphore, 0, 0);
  pthread_barrier_init(&barrier, NULL, 2);
  if (is("generalized")) MPI_Grequest_start(query, release, cancel, NULL, &generalized);
  if (is("watchdog") && !pthread_create(&dog, NULL, watchdog, NULL)) pthread_detach(dog);
  pthread_create(&thread, NULL, listener, NULL);
  MPI_Send(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
  await();
  assert(mail == 1 - rank && own == 5);
  pthread_join(thread, NULL);
  MPI_Finalize();
}
