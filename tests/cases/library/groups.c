// Communicators from groups, and what can go wrong with them.
// check: -p=3 -- none => ok
// check: -p=3 -- repeated => mpi/invalid-arg/non-unique-values at:repeated says:listed
// check: -p=3 -- order => mpi/invalid-arg/group-mismatch at:order says:groups
// check: -p=3 -- color => mpi/invalid-arg/color at:color says:color
// check: -p=3 -- left-out => mpi/invalid-arg/communicator at:left-out says:MPI_COMM_NULL
// check: -p=3 -- unfinished => mpi/invalid-arg/communicator at:unfinished says:MPI_Comm_idup
// check: -p=3 -- freed => mpi/invalid-arg/communicator at:comm_free says:freed
// check: -p=3 -- world => mpi/freeing-permanent-comm at:comm_free says:predefined
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int members[2] = {2, IS("repeated") ? 2 : 0}, result;
  if (IS("order") && rank == 2) members[0] = 0, members[1] = 2;
  MPI_Group world, pair, rest;
  MPI_Comm comm, twin, copy, stale;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_incl(world, 2, members, &pair); /* HERE:repeated */
  MPI_Group_range_excl(world, 1, (int[][3]){{2, 0, -2}}, &rest);
  MPI_Group_translate_ranks(rest, 1, (int[]){0}, world, &result);
  assert(result == 1);
  if (IS("color")) MPI_Comm_split(MPI_COMM_WORLD, -5, 0, &comm); /* HERE:color */
  MPI_Comm_create(MPI_COMM_WORLD, pair, &comm); /* HERE:order */
  if (rank != 1 || IS("left-out")) {
    MPI_Comm_rank(comm, &result); /* HERE:left-out */
    assert(result == !rank);
    MPI_Comm_create_group(MPI_COMM_WORLD, pair, 3, &twin);
    MPI_Comm_compare(comm, twin, &result);
    assert(result == MPI_CONGRUENT);
    MPI_Comm_free(&twin);
    MPI_Comm_free(&comm);
  }
  MPI_Request request;
  MPI_Comm_idup(MPI_COMM_WORLD, &copy, &request);
  if (IS("unfinished")) MPI_Barrier(copy); /* HERE:unfinished */
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  stale = IS("world") ? MPI_COMM_WORLD : copy;
  MPI_Comm_free(&copy);
  if (IS("freed") || IS("world")) MPI_Comm_free(&stale); /* HERE:comm_free */
  MPI_Group_free(&rest);
  MPI_Group_free(&pair);
  MPI_Group_free(&world);
  MPI_Finalize();
  return 0;
}
