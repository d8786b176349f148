// Deadlocks that run through what threads wait for outside MPI.
// flags: -fopenmp
// check: -p=2 -- join => mpi/deadlock at:recv says:end
// check: -p=2 -- barrier => mpi/deadlock at:recv says:barrier
// check: -p=2 -- critical => mpi/deadlock at:ssend says:critical
// check: -p=1 -- mutexes => mpi/deadlock at:mutexes says:mutex
// check: -p=1 -- condition => mpi/deadlock at:condition says:condition
// check: -p=2 -- spin => mpi/livelock at:recv
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <string.h>

static int rank, data;
static volatile int flag;
static pthread_mutex_t mutexes[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;

static void *receive(void *unused) {
  MPI_Recv(&data, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* HERE:recv */
  flag = 1;
  return unused;
}

static void send(void) { MPI_Ssend(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD); } /* HERE:ssend */

static void work(const char *mode, int thread) {
  if (!strcmp(mode, "barrier")) {
    if (thread) receive(NULL);
#pragma omp barrier
    if (!thread) send();
  } else if (!strcmp(mode, "critical")) {
#pragma omp critical
    thread ? (void)receive(NULL) : send();
  } else if (!strcmp(mode, "mutexes")) {
    pthread_mutex_lock(&mutexes[thread]);
    MPI_Barrier(thread ? MPI_COMM_SELF : MPI_COMM_WORLD);
    pthread_mutex_lock(&mutexes[!thread]); /* HERE:mutexes */
    for (int i = 0; i < 2; i++) pthread_mutex_unlock(&mutexes[i]);
  } else if (!strcmp(mode, "condition") && thread) {
    pthread_mutex_lock(mutexes);
    pthread_cond_wait(&never, mutexes); /* HERE:condition */
  } else if (!strcmp(mode, "spin")) {
    while (!thread && !flag) continue;
    thread ? (void)receive(NULL) : send();
  }
}

int main(int argc, char **argv) {
  int provided;
  pthread_t thread;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (!strcmp(argv[1], "join")) {
    pthread_create(&thread, NULL, receive, NULL);
    pthread_join(thread, NULL);
    send();
  }
#pragma omp parallel
  work(argv[1], omp_get_thread_num());
  MPI_Finalize();
}
