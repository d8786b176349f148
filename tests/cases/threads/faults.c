// A fault in a thread is found at its line, and what isn't modelled ends the check with its cause.
// flags: -pthread
// check: -p=1 -- overflow => base/stack-overflow at:overflow says:stack
// check: -p=1 -- heap => mem/invalid-write at:heap
// check: -p=1 -- frame => mem/pending-buffer-lost at:frame
// check: -p=1 -- cancel => incomplete says:cancels
// check: -p=1 -- many => incomplete says:256
// check: -p=1 -- detached => ok
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static sem_t ended, never;
static MPI_Request request;

static int descend(int depth) { /* HERE:overflow */
  volatile int frame[64] = {depth};
  return descend(depth + 1) + *frame;
}

static void post(void) {
  int data;
  MPI_Irecv(&data, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
} /* HERE:frame */

static void *work(void *mode) {
  int *block = malloc(sizeof *block);
  if (!strcmp(mode, "overflow")) descend(0);
  block[!strcmp(mode, "heap")] = 1; /* HERE:heap */
  free(block);
  if (!strcmp(mode, "frame")) post();
  if (!strcmp(mode, "cancel") || !strcmp(mode, "many")) sem_wait(&never);
  sem_post(&ended);
  return NULL;
}

int main(int argc, char **argv) {
  int provided;
  pthread_t thread;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  sem_init(&ended, 0, 0);
  sem_init(&never, 0, 0);
  for (int i = 0; i < (strcmp(argv[1], "many") ? 3 : 300); i++) {
    pthread_create(&thread, NULL, work, argv[1]);
    if (!strcmp(argv[1], "cancel")) pthread_kill(thread, 10);
    pthread_detach(thread);
    if (strcmp(argv[1], "many")) sem_wait(&ended);
  }
  MPI_Finalize();
}
