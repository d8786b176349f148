// However deep a frame lay that has returned, a buffer in it is refused: also where the library's own frames now are.
// flags: -O1
// check: -p=1 -- 1 => mpi/invalid-send-buffer
// check: -p=1 -- 1500 => mpi/invalid-send-buffer says:returned
// check: -p=1 -- 1000 => mpi/invalid-send-buffer says:returned
// check: -p=1 -- 1100 => mpi/invalid-send-buffer says:returned
// check: -p=1 -- 1200 => mpi/invalid-send-buffer says:returned
// check: -p=1 -- 1300 => mpi/invalid-send-buffer says:returned
// check: -p=1 -- 1400 => mpi/invalid-send-buffer says:returned
// check: -p=1 -- 4000 => mpi/invalid-send-buffer
#include <mpi.h>
#include <stdlib.h>

static char *volatile gone;

static __attribute__((noipa)) void leave_behind(int size) {
  char room[size];
  gone = room;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  leave_behind(atoi(argv[1]));
  MPI_Send(gone, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD); /* HERE */
  MPI_Finalize();
  return 0;
}
