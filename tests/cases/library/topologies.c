// Neighbours in a grid and in a distributed graph, and constructors whose arguments differ between ranks.
// check: -p=4 -- none => ok
// check: -p=4 -- dims => mpi/collective-mismatch/argument at:cart_create says:dims
// check: -p=4 -- too-large => mpi/invalid-arg/topology at:cart_create says:dims
// check: -p=4 -- plain => mpi/invalid-arg/topology at:plain says:Cartesian
// check: -p=4 -- one-ended => mpi/collective-mismatch/count at:one-ended says:MPI_Dist_graph_create_adjacent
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
  int dims[2] = {0, 0}, periods[2] = {1, 0}, out[4], in[4] = {-1, -1, -1, -1}, source, destination, count;
  MPI_Dims_create(size, 2, dims);
  assert(dims[0] == 2 && dims[1] == 2);
  if (IS("dims") && rank == 3) dims[0] = 4, dims[1] = 1;
  if (IS("too-large")) dims[0] = 3;
  MPI_Comm grid, row, ring;
  MPI_Cart_create(MPI_COMM_WORLD, 2, dims, periods, 0, &grid); /* HERE:cart_create */
  MPI_Cart_shift(IS("plain") ? MPI_COMM_WORLD : grid, 1, 1, &source, &destination); /* HERE:plain */
  assert(source == (rank % 2 ? rank - 1 : MPI_PROC_NULL) && destination == (rank % 2 ? MPI_PROC_NULL : rank + 1));
  for (int i = 0; i < 4; i++) out[i] = 10 * rank + i;
  MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, grid);
  assert(in[0] == 10 * (rank ^ 2) + 1 && in[1] == 10 * (rank ^ 2) && in[2] == (rank % 2 ? 10 * source + 3 : -1));
  MPI_Cart_sub(grid, (int[]){0, 1}, &row);
  MPI_Allreduce(&rank, &count, 1, MPI_INT, MPI_SUM, row);
  assert(count == rank + (rank ^ 1));

  int next = (rank + 1) % size, previous = (rank + size - 1) % size, weight = rank + 5;
  if (IS("one-ended"))
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, rank != 2, &previous, &weight, 1, &next, &weight, MPI_INFO_NULL, 0, &ring); /* HERE:one-ended */
  else
    MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &rank, (int[]){1}, &next, &weight, MPI_INFO_NULL, 0, &ring);
  MPI_Dist_graph_neighbors(ring, 1, &source, &weight, 1, &destination, &count);
  assert(source == previous && destination == next && weight == previous + 5 && count == rank + 5);
  MPI_Neighbor_allgather(&rank, 1, MPI_INT, in, 1, MPI_INT, ring);
  assert(in[0] == previous);
  MPI_Comm_free(&ring);
  MPI_Comm_free(&row);
  MPI_Comm_free(&grid);
  MPI_Finalize();
  return 0;
}
