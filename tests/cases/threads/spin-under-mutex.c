// A thread polls a count under a mutex, without sleeping. Wherever it is preempted, the other gets the mutex.
// flags: -pthread
// check: -p=1 --time-limit=20 -- 0 => ok
// check: -p=1 --time-limit=20 -- 1 => ok
// check: -p=1 --time-limit=20 -- 5 => ok
// check: -p=1 --time-limit=20 -- 12 => ok
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int left = 2;

static void *leave(void *unused) {
  pthread_mutex_lock(&mutex);
  left--;
  pthread_mutex_unlock(&mutex);
  return unused;
}

int main(int argc, char **argv) {
  int provided, laps = atoi(argv[1]);
  pthread_t threads[2];
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, leave, NULL);
  for (int seen = 1; seen;) {
    pthread_mutex_lock(&mutex);
    for (volatile int i = 0; i <= laps; i++) seen = left;
    pthread_mutex_unlock(&mutex);
  }
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
  MPI_Finalize();
}
