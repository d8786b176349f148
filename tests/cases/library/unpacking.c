// Data is unpacked with the datatypes that it was packed with, however it has travelled.
// check: -p=3 -- send right => ok
// check: -p=3 -- send wrong => mpi/type-mismatch/unpack at:unpack says:MPI_SHORT
// check: -p=3 -- bcast right => ok
// check: -p=3 -- bcast wrong => mpi/type-mismatch/unpack at:unpack
// check: -p=3 -- ibcast right => ok
// check: -p=3 -- ibcast wrong => mpi/type-mismatch/unpack at:unpack
// check: -p=3 -- irecv right => ok
// check: -p=3 -- irecv wrong => mpi/type-mismatch/unpack at:unpack
// check: -p=3 -- typed-send right => ok
// check: -p=3 -- typed-send wrong => mpi/type-mismatch/unpack at:unpack
// check: -p=3 -- typed-receive right => ok
// check: -p=3 -- typed-receive wrong => mpi/type-mismatch at:receive
// check: -p=3 -- overwritten wrong => ok
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

struct item {
  double mass;
  int id;
};

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  struct item items[2] = {{1.5, 2}, {3.5, 4}};
  char packed[64];
  int position = 0, size = 2 * (sizeof(double) + sizeof(int)), wrong = !strcmp(argv[2], "wrong");
  short halves[2];
  MPI_Request request;
  MPI_Comm world = MPI_COMM_WORLD;
  if (rank == 0 || IS("overwritten")) {
    MPI_Pack(&items[0], 1, MPI_DOUBLE_INT, packed, sizeof packed, &position, world);
    MPI_Pack(&items[1].mass, 1, MPI_DOUBLE, packed, sizeof packed, &position, world);
    MPI_Pack(&items[1].id, 1, MPI_INT, packed, sizeof packed, &position, world);
  }
  if (IS("overwritten")) {
    memset(packed, 0, sizeof packed);
  } else if (IS("bcast")) {
    MPI_Bcast(packed, size, MPI_PACKED, 0, world);
  } else if (IS("ibcast")) {
    MPI_Ibcast(packed, size, MPI_PACKED, 0, world, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else if (IS("irecv") && rank > 0) {
    MPI_Irecv(packed, sizeof packed, MPI_PACKED, rank - 1, 0, world, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == 1) MPI_Send(packed, size, MPI_PACKED, 2, 0, world);
  } else { // rank 1 passes it on
    if (rank == 2 && IS("typed-receive"))
      MPI_Recv(packed, 2, wrong ? MPI_LONG_INT : MPI_DOUBLE_INT, 1, 0, world, MPI_STATUS_IGNORE); /* HERE:receive */
    else if (rank > 0)
      MPI_Recv(packed, sizeof packed, MPI_PACKED, MPI_ANY_SOURCE, 0, world, MPI_STATUS_IGNORE);
    if (rank == 0 && IS("typed-send"))
      MPI_Send(items, 2, MPI_DOUBLE_INT, 1, 0, world);
    else if (rank < 2)
      MPI_Send(packed, size, MPI_PACKED, rank + 1, 0, world);
  }
  if (rank == 2 && !IS("typed-receive")) {
    position = 0;
    MPI_Unpack(packed, size, &position, &items[0].mass, 1, MPI_DOUBLE, world);
    MPI_Unpack(packed, size, &position, wrong ? (void *)halves : &items[0].id, 1 + wrong, wrong ? MPI_SHORT : MPI_INT, world); /* HERE:unpack */
    MPI_Unpack(packed, size, &position, &items[1], 1, MPI_DOUBLE_INT, world);
  }
  MPI_Finalize();
}
