// Long computation takes time, also across MPI calls, but neither keeps states apart nor hides a cycle.
// check: -p=1 -- rate => ok
// check: -p=2 -- steps => ok
// check: -p=7 --max-states=200 -- merge => ok
// check: -p=2 -- forever => mpi/livelock at:forever
#include <assert.h>
#include <mpi.h>

static void compute(long turns) {
  for (volatile long i = 0; i < turns; i++) continue;
}

// The same with a long body, most of which is skipped.
static void stride(long turns) {
  for (volatile long i = 0; i < turns; i++) __asm__ volatile("jmp 1f; .fill 900; 1:");
}

int main(int argc, char **argv) {
  int rank, size, there = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  double start = MPI_Wtime();
  switch (argv[1][0]) {
  case 'r': compute(10000000); break;
  case 's':
    for (int step = 0; step < 10; step++) compute(200000), MPI_Barrier(MPI_COMM_WORLD);
    break;
  case 'm':
    if (rank) compute(2000000), MPI_Send(0, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int i = 1; !rank && i < size; i++) {
      MPI_Status status;
      MPI_Recv(0, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
      compute(200000 + 1000 * status.MPI_SOURCE * i), status = (MPI_Status){0};
    }
    break;
  default:
    while (!there) stride(rank ? 0 : 500000), MPI_Iprobe(0, 0, MPI_COMM_WORLD, &there, MPI_STATUS_IGNORE); /* HERE:forever */
  }
  assert(MPI_Wtime() - start > 0.001 && MPI_Wtime() - start < 0.1);
  MPI_Finalize();
}
