// Threads put into one window and flush it side by side, and fill the partitions of one message.
// flags: -fopenmp
// check: -p=2 -- flush => ok
// check: -p=2 -- partitions => ok
#include <assert.h>
#include <mpi.h>
#include <omp.h>
#include <string.h>

static void flush(int rank) {
  int memory[2] = {0};
  MPI_Win win;
  MPI_Win_create(memory, sizeof memory, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_lock_all(0, win);
#pragma omp parallel if (rank == 0)
  if (rank == 0) {
    int thread = omp_get_thread_num(), value = thread + 1, back;
    MPI_Put(&value, 1, MPI_INT, 1, thread, 1, MPI_INT, win);
    MPI_Win_flush(1, win);
    MPI_Get(&back, 1, MPI_INT, 1, thread, 1, MPI_INT, win);
    MPI_Win_flush(1, win);
    assert(back == value);
  }
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
}

static void partitions(int rank) {
  int data[2];
  MPI_Request request;
  rank ? MPI_Precv_init(data, 2, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request)
       : MPI_Psend_init(data, 2, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  MPI_Start(&request);
#pragma omp parallel
  {
    int thread = omp_get_thread_num();
    for (int arrived = 0; rank && !arrived;) MPI_Parrived(request, thread, &arrived);
    if (rank) assert(data[thread] == thread);
    if (!rank) data[thread] = thread, MPI_Pready(thread, request);
    if (!rank && !thread) MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
}

int main(int argc, char **argv) {
  int rank, provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  (strcmp(argv[1], "flush") ? partitions : flush)(rank);
  MPI_Finalize();
}
