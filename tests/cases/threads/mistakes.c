// What two threads must not do with MPI, each beside a way to do it right.
// flags: -pthread
// check: -p=2 -- request => mpi/thread-level/request at:wait says:request
// check: -p=2 -- requests => ok
// check: -p=2 -- finalize => mpi/thread-level/finalize at:finalize says:initialised
// check: -p=2 -- unjoined => mpi/thread-level/finalize at:barrier
// check: -p=2 -- blocking-buffer => mem/write-to-pending-buffer at:touch
// check: -p=2 -- pending-buffer => mem/write-to-pending-buffer at:touch
// check: -p=2 -- other-buffer => ok
// check: -p=2 -- nonblocking-collectives => mpi/thread-level/collectives at:ibarrier says:communicator
// check: -p=2 -- stolen => warn:mpi/thread-level/probe at:recv says:probed
// check: -p=2 -- query => warn:mpi/thread-level/query at:comm-size
#include <mpi.h>
#include <pthread.h>
#include <string.h>

static int rank, data[2], other;
static MPI_Request requests[2];
static const char *mode;

static int is(const char *name) { return !strcmp(mode, name); }

static void both(int thread) {
  MPI_Request own;
  if (is("request") || is("requests"))
    MPI_Wait(&requests[is("requests") ? thread : 0], MPI_STATUS_IGNORE); /* HERE:wait */
  if (is("nonblocking-collectives")) {
    MPI_Ibarrier(MPI_COMM_WORLD, &own); /* HERE:ibarrier */
    MPI_Wait(&own, MPI_STATUS_IGNORE);
  }
  if (is("stolen") && rank == 0) {
    MPI_Probe(1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(&data[thread], 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* HERE:recv */
  }
  if (is("stolen") && rank == 1) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
}

static void *helper(void *unused) {
  both(1);
  if (is("finalize")) MPI_Finalize(); /* HERE:finalize */
  if (is("unjoined")) MPI_Barrier(MPI_COMM_WORLD); /* HERE:barrier */
  if (is("blocking-buffer") || is("pending-buffer")) data[0] = 7; /* HERE:touch */
  if (is("other-buffer")) data[1] = 7;
  if (is("query")) MPI_Comm_size(MPI_COMM_WORLD, &other); /* HERE:comm-size */
  return unused;
}

int main(int argc, char **argv) {
  int provided;
  pthread_t thread;
  mode = argv[1];
  MPI_Init_thread(&argc, &argv, is("query") ? MPI_THREAD_FUNNELED : MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (is("request") || is("requests")) {
    MPI_Irecv(&other, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
  }
  pthread_create(&thread, NULL, helper, NULL);
  both(0);
  if (is("blocking-buffer") || is("other-buffer")) MPI_Allreduce(data, &other, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (is("pending-buffer")) {
    MPI_Ibcast(data, 1, MPI_INT, 0, MPI_COMM_WORLD, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
  }
  if (!is("unjoined")) pthread_join(thread, NULL);
  if (is("request")) MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  if (!is("finalize")) MPI_Finalize();
}
