// What a receive doesn't overwrite stays in its buffer, and keeps the schedules apart that left different things there.
// check: -p=4 -- short => ok outputs:0=6
// check: -p=4 -- strided => ok outputs:0=6
// check: -p=4 -- empty => ok outputs:0=6
// check: -p=4 -- cancelled => ok outputs:0=6
// check: -p=4 -- persistent => ok outputs:0=6
// check: -p=4 -- freed => ok outputs:0=6
// check: -p=4 -- filled => ok outputs:0=1
// check: -p=4 --reduction=none -- short => ok outputs:0=6
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static const char *mode;

static int is(const char *name) {
  return !strcmp(mode, name);
}

static void receive_over(int *buffer) {
  MPI_Request request;
  if (is("strided")) {
    MPI_Datatype even;
    MPI_Type_vector(3, 1, 2, MPI_INT, &even);
    MPI_Type_commit(&even);
    MPI_Irecv(buffer, 1, even, 1, 1, MPI_COMM_WORLD, &request);
    MPI_Type_free(&even);
  } else if (is("persistent")) {
    MPI_Recv_init(buffer, 5, MPI_INT, 1, 1, MPI_COMM_WORLD, &request);
    MPI_Start(&request);
  } else {
    MPI_Irecv(buffer, 5, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &request);
  }
  if (is("cancelled")) MPI_Cancel(&request);
  if (is("freed")) MPI_Request_free(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (is("persistent")) MPI_Request_free(&request);
  MPI_Recv(NULL, 0, MPI_INT, 1, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank, buffer[5] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  mode = argv[1];
  if (rank == 0) {
    for (int i = 2; i < 5; i++) MPI_Recv(&buffer[i], 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    receive_over(buffer);
    printf("%d %d %d\n", buffer[2], buffer[3], buffer[4]);
  } else {
    MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  }
  if (rank == 1) {
    if (!is("cancelled")) MPI_Ssend(buffer, is("filled") ? 5 : is("empty") ? 0 : 2, MPI_INT, 0, 1, MPI_COMM_WORLD);
    MPI_Send(NULL, 0, MPI_INT, 0, 2, MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return 0;
}
