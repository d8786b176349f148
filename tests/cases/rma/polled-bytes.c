// A rank may poll its window with any call that makes progress. That orders the bytes that it polls after their write,
// but not the other bytes of the same put, which may land in any order.
// check: -p=2 -- sync apart => ok
// check: -p=2 -- iprobe apart => ok
// check: -p=2 -- test apart => ok
// check: -p=2 -- sync each => ok
// check: -p=2 -- sync together => mpi/rma-race at:data at:together
// check: -p=2 -- iprobe together => mpi/rma-race at:data at:together
// check: -p=2 -- iprobe never => mpi/livelock at:iprobe
#include <assert.h>
#include <mpi.h>
#include <string.h>

enum { DATA, FLAG, CELLS };

static MPI_Win window;

static void make_progress(const char *how, MPI_Request *request) {
  int yes;
  if (!strcmp(how, "sync")) MPI_Win_sync(window);
  if (!strcmp(how, "iprobe")) MPI_Iprobe(MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &yes, MPI_STATUS_IGNORE); /* HERE:iprobe */
  if (!strcmp(how, "test")) MPI_Test(request, &yes, MPI_STATUS_IGNORE);
}

static void publish(const char *how) {
  static const int values[CELLS] = {7, 1};
  if (!strcmp(how, "apart")) {
    for (int cell = DATA; cell < CELLS; cell++) {
      MPI_Put(&values[cell], 1, MPI_INT, 1, cell, 1, MPI_INT, window);
      MPI_Win_flush(1, window);
    }
  } else if (strcmp(how, "never")) {
    MPI_Put(values, CELLS, MPI_INT, 1, 0, CELLS, MPI_INT, window); /* HERE:together */
    MPI_Win_flush(1, window);
  }
}

int main(int argc, char **argv) {
  static volatile int cells[CELLS];
  int rank;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_create((void *)cells, sizeof cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_lock_all(0, window);
  if (rank == 0) {
    publish(argv[2]);
    MPI_Recv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
  } else {
    MPI_Irecv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
    while (!cells[FLAG]) make_progress(argv[1], &request);
    while (!strcmp(argv[2], "each") && !cells[DATA]) make_progress(argv[1], &request);
    assert(cells[DATA] == 7); /* HERE:data */
    MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  MPI_Finalize();
}
