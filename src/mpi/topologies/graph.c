#include "mpi/topologies/graph.h"

#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/communicators/comm.h"

// Returns the number of edges.
static int check_graph(const struct comm *comm, int nodes, const int *index, const int *edges) {
  if (nodes > comm->group->size)
    reject_value(FINDING_BAD_TOPOLOGY, MPI_ERR_ARG, "nnodes", SHOW_NUMBER, nodes, "the communicator has %d ranks",
                 comm->group->size);
  int count = 0;
  for (int node = 0; node < nodes; node++) count = (int)check_range(index[node], count, INT_MAX, "a member of index");
  check_array(edges, count, "edges");
  CHECK_ELEMENTS(edges, count, USE_LOAD, "edges");
  for (int i = 0; i < count; i++) check_rank_among(edges[i], nodes, "a member of edges");
  return count;
}

void mpi_graph_create(struct comm *comm, int nodes, const int *index, const int *edges, int reorder, MPI_Comm *handle) {
  int count = check_graph(comm, nodes, index, edges);
  struct join *join = join_new(comm, 0);
  join_add_numbers(join, "index", index, nodes);
  join_add_numbers(join, "edges", edges, count);
  join_add_flag(join, JOIN_TERMS, "reorder", reorder);
  *handle = topology_create(join, nodes, reorder, topology_new(MPI_GRAPH, index, nodes, edges, count));
}

void mpi_graph_map(struct comm *comm, int nodes, const int *index, const int *edges, int *rank) {
  check_graph(comm, nodes, index, edges);
  *rank = topology_rank(comm, nodes, true);
}

void mpi_graphdims_get(struct comm *comm, int *nodes, int *edges) {
  *nodes = comm->topology->counts[0];
  *edges = comm->topology->counts[1];
}

void mpi_graph_get(struct comm *comm, int index_room, int edge_room, int *index, int *edges) {
  const struct topology *topology = comm->topology;
  topology_give(index, index_room, topology_array(topology, 0), topology->counts[0], "index");
  topology_give(edges, edge_room, topology_array(topology, 1), topology->counts[1], "edges");
}

static struct neighbors neighbors_in_whole(const struct topology *topology, int rank) {
  const int *index = topology_array(topology, 0);
  int first = rank ? index[rank - 1] : 0;
  return (struct neighbors){topology_array(topology, 1) + first, index[rank] - first};
}

static struct neighbors own_neighbors(const struct comm *comm, int which) {
  const struct topology *topology = comm->topology;
  if (topology->kind == MPI_GRAPH) return neighbors_in_whole(topology, comm->group->rank);
  return (struct neighbors){topology_array(topology, which), topology->counts[which] / 2};
}

struct neighbors graph_sources(const struct comm *comm) {
  return own_neighbors(comm, 0);
}

struct neighbors graph_destinations(const struct comm *comm) {
  return own_neighbors(comm, 1);
}

void mpi_graph_neighbors_count(struct comm *comm, int rank, int *count) {
  *count = neighbors_in_whole(comm->topology, rank).count;
}

void mpi_graph_neighbors(struct comm *comm, int rank, int room, int *ranks) {
  struct neighbors neighbors = neighbors_in_whole(comm->topology, rank);
  topology_give(ranks, room, neighbors.ranks, neighbors.count, "neighbors");
}

static void check_weights(const int *weights, int64_t count, const char *name) {
  if (weights != MPI_UNWEIGHTED && weights != MPI_WEIGHTS_EMPTY) CHECK_ELEMENTS(weights, count, USE_LOAD, name);
}

static int weight_at(const int *weights, int index, const char *name) {
  if (weights == MPI_UNWEIGHTED) return 1;
  if (weights == MPI_WEIGHTS_EMPTY)
    reject(FINDING_BAD_TOPOLOGY, MPI_ERR_ARG, "%s is MPI_WEIGHTS_EMPTY, but there are edges", name);
  return (int)check_range(((const int *)check_pointer(weights, name))[index], 0, INT_MAX, "a weight");
}

static const int *with_weights(int count, const int *ranks, const int *weights, const char *name) {
  check_weights(weights, count, name);
  int *list = temporary(count, 2 * sizeof *list);
  for (int i = 0; i < count; i++) {
    list[i] = check_rank(ranks[i], "a neighbour");
    list[count + i] = weight_at(weights, i, name);
  }
  return list;
}

static void add_graph_terms(struct join *join, bool weighted, int reorder) {
  join_add_term(join, JOIN_TERMS, "weights", weighted ? "given" : "MPI_UNWEIGHTED");
  join_add_flag(join, JOIN_TERMS, "reorder", reorder);
}

// An int goes along each edge, so that the model finds an edge which only one of its ends declares.
void mpi_dist_graph_create_adjacent(struct comm *comm, int in_count, const int *sources, const int *in_weights,
                                    int out_count, const int *destinations, const int *out_weights, struct info *info,
                                    int reorder, MPI_Comm *handle) {
  (void)info;
  const int *in = with_weights(in_count, sources, in_weights, "sourceweights");
  const int *out = with_weights(out_count, destinations, out_weights, "destweights");
  struct topology *topology = topology_new(MPI_DIST_GRAPH, in, 2 * in_count, out, 2 * out_count);
  topology->weighted = in_weights != MPI_UNWEIGHTED || out_weights != MPI_UNWEIGHTED;
  struct join *join = join_new(comm, (size_t)in_count + out_count + 1);
  struct buffer token = buffer_of(temporary(1, sizeof(int)), 1, MPI_INT);
  uint32_t given = join_give(join, token), taken = join_take(join, token);
  for (int i = 0; i < out_count; i++) join_send(join, destinations[i], 0, given);
  for (int i = 0; i < in_count; i++) join_receive(join, sources[i], 0, taken);
  join->internal = true;
  join_withhold_order(join);
  add_graph_terms(join, topology->weighted, reorder);
  if (reorder && comm->group->size > 1) report_bound(BOUND_ADJACENT_ORDER, NULL);
  *handle = topology_create(join, comm->group->size, false, topology);
}

struct arc {
  int ends[2]; // the source and the destination
  int weight;
};

struct arcs {
  struct arc *items;
  size_t count;
};

static struct arcs declared_arcs(int count, const int *sources, const int *degrees, const int *destinations,
                                 const int *weights) {
  size_t total = 0;
  for (int i = 0; i < count; i++) total += check_length(degrees[i], "a member of degrees");
  check_array(destinations, total, "destinations");
  CHECK_ELEMENTS(destinations, total, USE_LOAD, "destinations");
  check_weights(weights, (int64_t)total, "weights");
  struct arcs arcs = {temporary(total, sizeof(struct arc)), 0};
  for (int i = 0; i < count; i++)
    for (int j = 0; j < degrees[i]; j++, arcs.count++)
      arcs.items[arcs.count] = (struct arc){{check_rank(sources[i], "a member of sources"),
                                             check_rank(destinations[arcs.count], "a member of destinations")},
                                            weight_at(weights, (int)arcs.count, "weights")};
  return arcs;
}

static struct arcs share_arcs(struct comm *comm, struct arcs own) {
  size_t size = own.count * sizeof(struct arc), total = 0;
  const size_t *sizes = join_share(join_new(comm, comm->group->size), &size, sizeof size, NULL);
  for (int rank = 0; rank < comm->group->size; rank++) total += sizes[rank];
  return (struct arcs){join_share(join_new(comm, comm->group->size), own.items, size, sizes),
                       total / sizeof(struct arc)};
}

// Of the arcs that end at this rank, or start there: the other ends and then the weights, and how many numbers that is.
static struct neighbors far_ends(struct arcs arcs, int rank, int far) {
  int count = 0, next = 0;
  for (size_t i = 0; i < arcs.count; i++) count += arcs.items[i].ends[!far] == rank;
  int *list = temporary(count, 2 * sizeof *list);
  for (const struct arc *arc = arcs.items; arc < arcs.items + arcs.count; arc++) {
    if (arc->ends[!far] != rank) continue;
    list[next] = arc->ends[far];
    list[count + next++] = arc->weight;
  }
  return (struct neighbors){list, 2 * count};
}

void mpi_dist_graph_create(struct comm *comm, int count, const int *sources, const int *degrees,
                           const int *destinations, const int *weights, struct info *info, int reorder,
                           MPI_Comm *handle) {
  (void)info;
  struct arcs arcs = share_arcs(comm, declared_arcs(count, sources, degrees, destinations, weights));
  int node = topology_rank(comm, comm->group->size, reorder);
  struct neighbors in = far_ends(arcs, node, 0), out = far_ends(arcs, node, 1);
  struct topology *topology = topology_new(MPI_DIST_GRAPH, in.ranks, in.count, out.ranks, out.count);
  topology->weighted = weights != MPI_UNWEIGHTED;
  struct join *join = join_new(comm, 0);
  add_graph_terms(join, topology->weighted, reorder);
  *handle = topology_create(join, comm->group->size, reorder, topology);
}

void mpi_dist_graph_neighbors_count(struct comm *comm, int *in_count, int *out_count, int *weighted) {
  *in_count = graph_sources(comm).count;
  *out_count = graph_destinations(comm).count;
  *weighted = comm->topology->weighted;
}

static void give_neighbors(struct neighbors neighbors, bool weighted, int room, int *ranks, int *weights) {
  topology_give(ranks, room, neighbors.ranks, neighbors.count, "the array of ranks");
  if (weighted && weights != MPI_UNWEIGHTED && weights != MPI_WEIGHTS_EMPTY)
    topology_give(weights, room, neighbors.ranks + neighbors.count, neighbors.count, "the array of weights");
}

void mpi_dist_graph_neighbors(struct comm *comm, int in_room, int *sources, int *in_weights, int out_room,
                              int *destinations, int *out_weights) {
  give_neighbors(graph_sources(comm), comm->topology->weighted, in_room, sources, in_weights);
  give_neighbors(graph_destinations(comm), comm->topology->weighted, out_room, destinations, out_weights);
}
