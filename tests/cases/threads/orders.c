// Every order in which threads can reach their calls shows in what the other rank receives.
// flags: -fopenmp
// check: -p=2 -- plain => ok outputs:1=2
// check: -p=2 --threads=3 -- plain => ok outputs:1=6
// check: -p=2 --threads=1 -- plain => ok outputs:1=1
// check: -p=2 --threads=3 -- critical => ok outputs:1=6
// check: -p=2 --threads=3 -- single => ok outputs:1=3
// check: -p=2 -- ordered => ok outputs:1=1
// check: -p=2 -- tickets => ok outputs:1=4
// check: -p=2 -- tasks => ok outputs:1=2
// check: -p=2 -- sections => ok outputs:1=2
// check: -p=2 -- later-phase => ok outputs:1=2
// check: -p=2 -- flag => ok outputs:1=2
// check: -p=2 --reduction=none -- tickets => ok outputs:1=4
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

static void send(int value) { MPI_Send(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD); }

static void work(const char *mode, int *tickets) {
  int thread = omp_get_thread_num(), ticket;
  if (!strcmp(mode, "plain")) {
    send(thread);
  } else if (!strcmp(mode, "critical")) {
#pragma omp critical
    send(thread);
  } else if (!strcmp(mode, "single")) {
#pragma omp single
    send(thread);
  } else if (!strcmp(mode, "ordered")) {
#pragma omp for ordered schedule(static, 1)
    for (int i = 0; i < 4; i++) {
#pragma omp ordered
      send(i);
    }
  } else if (!strcmp(mode, "tickets")) {
#pragma omp atomic capture
    ticket = (*tickets)++;
    send(10 * ticket + thread);
  } else if (!strcmp(mode, "tasks")) {
#pragma omp single
    for (int i = 0; i < 2; i++) {
#pragma omp task
      send(i);
    }
  } else if (!strcmp(mode, "sections")) {
#pragma omp sections
    {
      send(1);
#pragma omp section
      send(2);
    }
  } else if (!strcmp(mode, "flag")) {
    if (!thread) __atomic_store_n(tickets, 1, __ATOMIC_RELEASE);
    while (!__atomic_load_n(tickets, __ATOMIC_ACQUIRE)) continue;
#pragma omp critical
    send(thread);
  } else {
#pragma omp barrier
#pragma omp barrier
#pragma omp single
    send(thread);
  }
}

int main(int argc, char **argv) {
  int rank, provided, tickets = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
#pragma omp parallel
    work(argv[1], &tickets);
    send(-1);
  }
  for (int value = 0; rank == 1 && value >= 0; printf("%d\n", value))
    MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
