// Loops that poll several things, or poll while they compute.
// check: -p=3 -- round-robin => ok outputs:0=2
// check: -p=3 -- counting => ok outputs:0=2
// check: -p=3 -- testall => ok
// check: -p=3 -- testsome => ok
// check: -p=2 -- long-wait => ok
// check: -p=3 -- slow-sender => ok outputs:0=2
// check: -p=3 -- toggling => mpi/livelock at:iprobe
// check: -p=2 -- sleeping => mpi/livelock at:sleeping
// check: -p=2 -- long-cycle => mpi/livelock at:iprobe
// check: -p=2 -- hopeless => incomplete says:polled
// check: -p=3 -- shorter-time-out => ok outputs:0=1
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static volatile unsigned work;

static void gather(int size, int counting) {
  for (int missing = size - 1, source = 1; missing; source = source % (size - 1) + 1) {
    int flag;
    MPI_Iprobe(source, 0, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
    work += counting;
    if (!flag) continue;
    MPI_Recv(NULL, 0, MPI_INT, source, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("%d ", source);
    missing--;
  }
}

static void test_requests(int some) {
  MPI_Request requests[2];
  for (int i = 0; i < 2; i++) MPI_Irecv(NULL, 0, MPI_INT, i + 1, 0, MPI_COMM_WORLD, &requests[i]);
  for (int done = 0, count, indices[2]; done < 2; done += count, work++) {
    if (some) MPI_Testsome(2, requests, &count, indices, MPI_STATUSES_IGNORE);
    else MPI_Testall(2, requests, &count, MPI_STATUSES_IGNORE), count *= 2;
  }
}

// Polls for a message that never comes, while a counter runs up to `limit` or round `period`.
static void poll_in_vain(unsigned limit, unsigned period) {
  for (int flag = 0; !flag && work != limit; work = (work + 1) % period)
    MPI_Iprobe(MPI_ANY_SOURCE, 9, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE); /* HERE:iprobe */
}

static void wait_seconds(double seconds) {
  int flag = 0;
  for (double start = MPI_Wtime(); !flag && MPI_Wtime() < start + seconds;)
    MPI_Iprobe(MPI_ANY_SOURCE, 9, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const char *mode = argv[1];
  if (rank != 0) {
    if (!strcmp(mode, "shorter-time-out")) wait_seconds(rank == 1 ? 1 : 1000);
    if (!strcmp(mode, "slow-sender")) poll_in_vain(100, -1);
    MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
  } else if (!strncmp(mode, "test", 4)) {
    test_requests(!strcmp(mode, "testsome"));
  } else if (!strcmp(mode, "shorter-time-out")) {
    for (int i = 1; i < size; i++) MPI_Recv(NULL, 0, MPI_INT, i, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else {
    if (!strcmp(mode, "long-wait")) poll_in_vain(5000, -1);
    if (!strcmp(mode, "toggling")) poll_in_vain(-1, 2);
    if (!strcmp(mode, "long-cycle")) poll_in_vain(-1, 37);
    for (int flag = strcmp(mode, "sleeping"); !flag; usleep(100))
      MPI_Iprobe(1, 9, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE); /* HERE:sleeping */
    if (!strcmp(mode, "hopeless")) poll_in_vain(-1, -1);
    gather(size, !strcmp(mode, "counting"));
  }
  MPI_Finalize();
  return 0;
}
