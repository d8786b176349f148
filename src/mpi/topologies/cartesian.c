#include "mpi/topologies/cartesian.h"

#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/communicators/comm.h"
#include "mpi/communicators/context.h"

struct grid {
  int count;
  const int *sizes, *periodic;
};

static struct grid grid_of(const struct comm *comm) {
  return (struct grid){comm->topology->counts[0], topology_array(comm->topology, 0), topology_array(comm->topology, 1)};
}

static int *coordinates_of(struct grid grid, int rank) {
  int *coordinates = temporary(grid.count, sizeof *coordinates);
  for (int i = grid.count - 1; i >= 0; i--) {
    coordinates[i] = rank % grid.sizes[i];
    rank /= grid.sizes[i];
  }
  return coordinates;
}

// Negative if it lies outside.
static int wrap(struct grid grid, int dimension, int64_t coordinate) {
  int size = grid.sizes[dimension];
  if (grid.periodic[dimension]) return (int)((coordinate % size + size) % size);
  return coordinate >= 0 && coordinate < size ? (int)coordinate : -1;
}

static int shift(struct grid grid, int rank, int dimension, int64_t distance) {
  int stride = 1;
  for (int i = dimension + 1; i < grid.count; i++) stride *= grid.sizes[i];
  int from = rank / stride % grid.sizes[dimension], to = wrap(grid, dimension, from + distance);
  return to < 0 ? MPI_PROC_NULL : rank + (to - from) * stride;
}

struct neighbors cartesian_neighbors(const struct comm *comm) {
  struct grid grid = grid_of(comm);
  int *ranks = temporary(grid.count, 2 * sizeof *ranks);
  for (int i = 0; i < 2 * grid.count; i++) ranks[i] = shift(grid, comm->group->rank, i / 2, i % 2 ? 1 : -1);
  return (struct neighbors){ranks, 2 * grid.count};
}

static int check_grid(const struct comm *comm, int count, const int *sizes) {
  check_not_negative(FINDING_BAD_TOPOLOGY, MPI_ERR_DIMS, count, "ndims");
  int64_t total = 1;
  for (int i = 0; i < count; i++) {
    if (sizes[i] <= 0)
      reject_value(FINDING_BAD_TOPOLOGY, MPI_ERR_DIMS, "a member of dims", SHOW_NUMBER, sizes[i],
                   "it must be positive");
    total *= sizes[i];
    if (total > comm->group->size)
      reject(FINDING_BAD_TOPOLOGY, MPI_ERR_DIMS, "dims describes more ranks than the communicator's %d",
             comm->group->size);
  }
  return (int)total;
}

static const int *as_flags(const int *values, int count) {
  int *flags = temporary(count, sizeof *flags);
  for (int i = 0; i < count; i++) flags[i] = values[i] != 0;
  return flags;
}

void mpi_cart_create(struct comm *comm, int count, const int *sizes, const int *periodic, int reorder,
                     MPI_Comm *handle) {
  int total = check_grid(comm, count, sizes);
  periodic = as_flags(periodic, count);
  struct join *join = join_new(comm, 0);
  join_add_numbers(join, "dims", sizes, count);
  join_add_numbers(join, "periods", periodic, count);
  join_add_flag(join, JOIN_TERMS, "reorder", reorder);
  *handle = topology_create(join, total, reorder, topology_new(MPI_CART, sizes, count, periodic, count));
}

void mpi_cart_map(struct comm *comm, int count, const int *sizes, const int *periodic, int *rank) {
  (void)periodic;
  *rank = topology_rank(comm, check_grid(comm, count, sizes), true);
}

// The lowest rank of the subgrid that a rank lies in.
static int corner_of(struct grid grid, const int *kept, int rank) {
  int corner = 0;
  for (int i = grid.count - 1, stride = 1; i >= 0; stride *= grid.sizes[i--])
    if (!kept[i]) corner += rank / stride % grid.sizes[i] * stride;
  return corner;
}

static struct topology *subgrid(struct grid grid, const int *kept) {
  int count = 0, *sizes = temporary(grid.count, 2 * sizeof *sizes), *periodic = sizes + grid.count;
  for (int i = 0; i < grid.count; i++) {
    if (!kept[i]) continue;
    sizes[count] = grid.sizes[i];
    periodic[count++] = grid.periodic[i];
  }
  return topology_new(MPI_CART, sizes, count, periodic, count);
}

void mpi_cart_sub(struct comm *comm, const int *kept, MPI_Comm *handle) {
  struct grid grid = grid_of(comm);
  check_array(kept, grid.count, "remain_dims");
  CHECK_ELEMENTS(kept, grid.count, USE_LOAD, "remain_dims");
  struct join *join = join_new(comm, 0);
  join_add_numbers(join, "remain_dims", as_flags(kept, grid.count), grid.count);
  join_run(join, BLOCKING);
  int corner = corner_of(grid, kept, comm->group->rank), size = 0;
  int32_t *ranks = temporary(comm->group->size, sizeof *ranks);
  for (int rank = corner; rank < comm->group->size; rank++)
    if (corner_of(grid, kept, rank) == corner) ranks[size++] = comm->group->ranks[rank];
  struct comm *sub = comm_new(context_derive(comm_next_context(comm), corner),
                              group_new(ranks, size, comm->group->session), NULL, comm);
  sub->topology = subgrid(grid, kept);
  *handle = object_hand_out(sub);
}

void mpi_cartdim_get(struct comm *comm, int *count) {
  *count = grid_of(comm).count;
}

void mpi_cart_coords(struct comm *comm, int rank, int room, int *coordinates) {
  struct grid grid = grid_of(comm);
  if (room < grid.count)
    reject_value(FINDING_BAD_TOPOLOGY, MPI_ERR_ARG, "maxdims", SHOW_NUMBER, room, "the topology has %d dimensions",
                 grid.count);
  topology_give(coordinates, room, coordinates_of(grid, rank), grid.count, "coords");
}

void mpi_cart_get(struct comm *comm, int room, int *sizes, int *periodic, int *coordinates) {
  struct grid grid = grid_of(comm);
  mpi_cart_coords(comm, comm->group->rank, room, coordinates);
  topology_give(sizes, room, grid.sizes, grid.count, "dims");
  topology_give(periodic, room, grid.periodic, grid.count, "periods");
}

void mpi_cart_rank(struct comm *comm, const int *coordinates, int *result) {
  struct grid grid = grid_of(comm);
  check_array(coordinates, grid.count, "coords");
  CHECK_ELEMENTS(coordinates, grid.count, USE_LOAD, "coords");
  int rank = 0;
  for (int i = 0; i < grid.count; i++) {
    int coordinate = wrap(grid, i, coordinates[i]);
    if (coordinate < 0)
      reject_value(FINDING_BAD_TOPOLOGY, MPI_ERR_ARG, "a member of coords", SHOW_NUMBER, coordinates[i],
                   "dimension %d has size %d and is not periodic", i, grid.sizes[i]);
    rank = rank * grid.sizes[i] + coordinate;
  }
  *result = rank;
}

void mpi_cart_shift(struct comm *comm, int dimension, int distance, int *source, int *destination) {
  struct grid grid = grid_of(comm);
  if (dimension < 0 || dimension >= grid.count)
    reject_value(FINDING_BAD_TOPOLOGY, MPI_ERR_DIMS, "direction", SHOW_NUMBER, dimension,
                 "the topology has %d dimensions", grid.count);
  *source = shift(grid, comm->group->rank, dimension, -(int64_t)distance);
  *destination = shift(grid, comm->group->rank, dimension, distance);
}
