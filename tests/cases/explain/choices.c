// Errors that a choice decides, and some that look so. choices KIND [ROUNDS]
// check: -p=2 -- receive => ok
// check: -p=3 -- probe => mpi/deadlock at:named
// check: -p=2 -- sends => mpi/deadlock at:send
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define NO_STATUS MPI_STATUS_IGNORE

int rank, size, value;
const char *kind;

int is(const char *name) { return !strcmp(kind, name); }

void take_any(void) {
  MPI_Status status;
  MPI_Request request;
  int found = 0;
  if (is("probe")) MPI_Probe(MPI_ANY_SOURCE, 0, WORLD, &status); /* HERE:probe */
  while (is("poll") && !found) MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &found, &status); /* HERE:poll */
  if (is("probe") || is("poll")) MPI_Recv(&value, 1, MPI_INT, status.MPI_SOURCE, 0, WORLD, NO_STATUS);
  if (is("receive")) MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, NO_STATUS); /* HERE:receive */
  if (is("request")) MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &request); /* HERE:request */
  if (is("request")) MPI_Wait(&request, NO_STATUS);
}

void two_phases(void) {
  for (int i = 1; rank == 0 && i < size; i++) take_any();
  for (int i = 1; rank == 0 && i < size; i++) MPI_Recv(&value, 1, MPI_INT, i, 0, WORLD, NO_STATUS); /* HERE:named */
  if (rank > 0) MPI_Send(&value, 1, MPI_INT, 0, 0, WORLD); /* HERE:first */
  if (rank > 0) MPI_Send(&value, 1, MPI_INT, 0, 0, WORLD); /* HERE:second */
}

// "order" fails unless rank 1 is first, and "always" in any order. With "endless", only that order comes to an end.
void arrivals(void) {
  int first;
  if (rank > 0) MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD); /* HERE:arrival */
  for (int i = 1; rank == 0 && i < size; i++)
    MPI_Recv(i == 1 ? &first : &value, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, NO_STATUS); /* HERE:any-arrival */
  for (volatile unsigned spins = 0; rank == 0 && is("endless") && first != 1;) spins++;
  assert(rank > 0 || (is("order") && first == 1));
}

void any_request(void) {
  MPI_Request requests[2];
  int values[2], index;
  if (rank > 0) MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
  if (rank > 0) return;
  for (int i = 0; i < 2; i++) MPI_Irecv(&values[i], 1, MPI_INT, i + 1, 0, WORLD, &requests[i]);
  MPI_Waitany(2, requests, &index, NO_STATUS); /* HERE:waitany */
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  assert(index == 0);
}

void pair(void) {
  MPI_Comm copy;
  MPI_Comm_dup(WORLD, &copy);
  if (is("bcast") && rank == 0) MPI_Bcast(&value, 1, MPI_INT, 0, WORLD); /* HERE:bcast */
  if (is("receives") && rank < 2) MPI_Recv(&value, 1, MPI_INT, !rank, 0, WORLD, NO_STATUS);
  if (rank == 0 || is("sends")) MPI_Send(&value, 1, MPI_INT, !rank, 7, is("communicator") ? copy : WORLD); /* HERE:send */
  if (rank == 1 || is("sends")) MPI_Recv(&value, 1, MPI_INT, !rank, 7 + is("tag"), WORLD, NO_STATUS); /* HERE:its-receive */
  if (is("bcast") && rank > 0) MPI_Bcast(&value, 1, MPI_INT, 0, WORLD);
  MPI_Comm_free(&copy);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  kind = argv[1];
  if (is("receive") || is("request") || is("probe") || is("poll")) two_phases();
  else if (is("order") || is("always") || is("endless")) arrivals();
  else if (is("waitany")) any_request();
  else pair();
  for (int round = 0; argc > 2 && round < atoi(argv[2]); round++) MPI_Barrier(WORLD);
  MPI_Finalize();
}
