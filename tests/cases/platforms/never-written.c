// What a rank does with never-written memory counts if it changes its calls or its end.
// check: -p=3 -- copies => ok
// check: -p=3 -- prints => ok
// check: -p=3 -- ignored-argument => ok
// check: -p=3 -- tag => mem/uninitialized-branch at:tag
// check: -p=3 -- silent => mem/uninitialized-branch at:silent
// check: -p=3 -- late => mem/uninitialized-branch at:late
// check: -p=3 -- fails-first => mem/uninitialized-branch at:fails-first
// check: -p=3 -- aborts => mem/uninitialized-branch at:aborts
// check: -p=3 --ignore=uninitialized -- silent => ok
// check: -p=3 -- exits => mem/uninitialized-branch at:exits
// check: -p=3 -- pointer => mem/invalid-read at:pointer
// check: -p=3 -- divides => base/signal at:divides says:zero
// check: -p=3 -- timed-sum => warn:mpi/never-written-data at:timed-sum
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)
#define WORLD MPI_COMM_WORLD

struct unset {
  char name[20];
  int number, *pointer;
  double sum;
};

static int last_sender(int rank) {
  int sender = 0;
  if (rank) MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
  for (int i = 0; !rank && i < 2; i++) MPI_Recv(&sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);
  return sender;
}

int main(int argc, char **argv) {
  int rank, all[3] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  struct unset *u = malloc(sizeof *u);
  strcpy(u->name, "short");
  if (IS("copies")) MPI_Bcast(u, sizeof *u, MPI_BYTE, 0, WORLD), MPI_Bcast(u->name, 20, MPI_CHAR, 1, WORLD);
  if (IS("prints")) printf("%d %s\n", u->number, u->number ? "set" : "clear");
  if (IS("ignored-argument")) MPI_Gather(&rank, 1, MPI_INT, all, rank ? u->number : 1, MPI_INT, 0, WORLD);
  if (IS("tag")) MPI_Sendrecv_replace(&rank, 1, MPI_INT, rank, u->number & 7, rank, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE); /* HERE:tag */
  if (IS("silent") && u->number) all[0] = 1; /* HERE:silent */
  if (IS("silent") && all[0]) MPI_Barrier(WORLD);
  if (IS("late") && last_sender(rank) == 1 && !u->number) MPI_Barrier(MPI_COMM_SELF); /* HERE:late */
  if (IS("fails-first") && rank == 1 && u->number) MPI_Barrier(WORLD); /* HERE:fails-first */
  if (IS("aborts") && !u->number) abort(); /* HERE:aborts */
  if (IS("exits") && u->number) exit(1); /* HERE:exits */
  if (IS("pointer")) rank = *u->pointer; /* HERE:pointer */
  if (IS("divides")) rank = 100 / u->number; /* HERE:divides */
  if (IS("timed-sum")) u->sum *= 0.75 + 0 * MPI_Wtime(), MPI_Allreduce(MPI_IN_PLACE, &u->sum, 1, MPI_DOUBLE, MPI_SUM, WORLD); /* HERE:timed-sum */
  free(u);
  MPI_Finalize();
}
