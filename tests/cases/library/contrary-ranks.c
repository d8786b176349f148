// With reorder, a topology's ranks and neighbours are those of the new communicator.
// check: -p=3 -- cart new => ok
// check: -p=3 -- cart old => base/assertion
// check: -p=3 -- graph new => ok
// check: -p=3 -- graph old => base/assertion
// check: -p=3 -- distributed new => ok
// check: -p=3 -- distributed old => base/assertion
// check: -p=3 -- adjacent old => bounded says:adjacent
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int next = (rank + 1) % 3, previous = (rank + 2) % 3, one = 1, three = 3, got[2];
  int index[] = {2, 4, 6}, edges[] = {2, 1, 0, 2, 1, 0};
  MPI_Comm world = MPI_COMM_WORLD, ring;
  if (IS("cart")) MPI_Cart_create(world, 1, &three, &one, 1, &ring);
  if (IS("graph")) MPI_Graph_create(world, 3, index, edges, 1, &ring);
  if (IS("distributed")) MPI_Dist_graph_create(world, 1, &rank, &one, &next, &one, MPI_INFO_NULL, 1, &ring);
  if (IS("adjacent")) MPI_Dist_graph_create_adjacent(world, 1, &previous, &one, 1, &next, &one, MPI_INFO_NULL, 1, &ring);
  int node;
  MPI_Comm_rank(ring, &node);
  MPI_Neighbor_allgather(strcmp(argv[2], "old") ? &node : &rank, 1, MPI_INT, got, 1, MPI_INT, ring);
  assert(got[0] == (node + 2) % 3); /* HERE */
  MPI_Comm_free(&ring);
  MPI_Finalize();
}
