// One rank slips in one round of many. rounds SHAPE SLIP ROUNDS ROUND RANK
// check: -p=5 -- ring none 6 0 0 => ok
// check: -p=4 -- chain skip-send 6 3 1 => mpi/deadlock at:waitall
// check: -p=4 -- star skip-barrier 4 2 1 => mpi/deadlock at:meeting
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define NO_STATUS MPI_STATUS_IGNORE

int rank, size, out, in;
const char *slip; // in this round, on this rank

int does(const char *what) { return !strcmp(slip, what); }

void ring(void) {
  int right = (rank + 1) % size, left = (rank + size - 1) % size;
  MPI_Sendrecv(&out, 1, MPI_INT, right, does("tag"), &in, 1, MPI_INT, left, 0, WORLD, NO_STATUS); /* HERE:sendrecv */
  if (does("add-barrier")) MPI_Barrier(WORLD); /* HERE:barrier */
  if (does("add-send")) MPI_Send(&out, 1, MPI_INT, right, 5, WORLD); /* HERE:extra-send */
  if (does("swap")) MPI_Bcast(&out, 1, MPI_INT, 0, WORLD); /* HERE:early-bcast */
  if (!does("skip-sum")) MPI_Allreduce(MPI_IN_PLACE, &out, 1, MPI_INT, does("op") ? MPI_MAX : MPI_SUM, WORLD); /* HERE:sum */
  if (!does("swap") && !does("skip-bcast")) MPI_Bcast(&out, 1, MPI_INT, 0, WORLD); /* HERE:bcast */
}

// The ends have one neighbour, and no collective holds the ranks together.
void chain(void) {
  MPI_Request requests[4];
  int count = 0, from[2];
  if (rank > 0 && !does("skip-receive")) MPI_Irecv(&from[0], 1, MPI_INT, rank - 1, 0, WORLD, &requests[count++]); /* HERE:from-left */
  if (rank < size - 1) MPI_Irecv(&from[1], 1, MPI_INT, rank + 1, 0, WORLD, &requests[count++]);
  if (rank > 0) MPI_Isend(&out, 1, MPI_INT, rank - 1, 0, WORLD, &requests[count++]);
  if (rank < size - 1 && !does("skip-send")) MPI_Isend(&out, 1, MPI_INT, rank + 1, 0, WORLD, &requests[count++]); /* HERE:to-right */
  MPI_Waitall(count, requests, MPI_STATUSES_IGNORE); /* HERE:waitall */
}

void star(void) {
  for (int i = 1; rank == 0 && i < size; i++) MPI_Recv(&in, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, NO_STATUS);
  if (rank > 0 && !does("skip-send")) MPI_Send(&out, 1, MPI_INT, 0, 0, WORLD); /* HERE:report */
  if (!does("skip-barrier")) MPI_Barrier(WORLD); /* HERE:meeting */
}

void fan(void) {
  for (int i = 1; rank == 0 && i < size; i++)
    if (i != 3 || !does("skip-third")) MPI_Send(&out, 1, MPI_INT, i, 0, WORLD);
  if (rank > 0) MPI_Recv(&in, 1, MPI_INT, 0, 0, WORLD, NO_STATUS);
  MPI_Barrier(WORLD);
}

void sums(void) {
  if (!does("skip-sum")) MPI_Allreduce(MPI_IN_PLACE, &out, 1, MPI_INT, MPI_SUM, WORLD); /* HERE:only-sum */
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  for (int round = 0; round < atoi(argv[3]); round++) {
    slip = round == atoi(argv[4]) && rank == atoi(argv[5]) ? argv[2] : "";
    if (!strcmp(argv[1], "ring")) ring();
    if (does("longer")) ring();
    if (!strcmp(argv[1], "chain")) chain();
    if (!strcmp(argv[1], "star")) star();
    if (!strcmp(argv[1], "fan")) fan();
    if (!strcmp(argv[1], "sums")) sums();
  }
  MPI_Finalize();
}
