// The calls that make a communicator, change its hints or free it. Each is a collective, and so is compared.
#include <string.h>

#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/library.h"
#include "mpi/calls/sort.h"
#include "mpi/collectives/join.h"
#include "mpi/communicators/comm.h"
#include "mpi/communicators/context.h"
#include "mpi/messages/pool.h"
#include "mpi/objects/attribute.h"
#include "mpi/objects/errhandler.h"
#include "mpi/objects/info.h"
#include "mpi/topologies/topology.h"

static void duplicate(struct comm *comm, const struct info *info, MPI_Comm *handle, struct form form) {
  struct group *remote = comm_is_inter(comm) ? object_retain(comm->peers) : NULL;
  struct comm *copy = comm_new(comm_next_context(comm), object_retain(comm->group), remote, comm);
  copy->topology = topology_copy(comm->topology);
  info_add_hints(&copy->base, info);
  MPI_Comm result = object_hand_out(copy);
  *handle = MPI_COMM_NULL;
  attributes_copy(&comm->base, &copy->base);
  struct join *join = join_new(comm, 0);
  join->creates = copy;
  copy->unfinished = true;
  join_run(join, form);
  *handle = result;
}

void mpi_comm_dup(struct comm *comm, MPI_Comm *handle) {
  duplicate(comm, NULL, handle, BLOCKING);
}

void mpi_comm_dup_with_info(struct comm *comm, struct info *info, MPI_Comm *handle) {
  duplicate(comm, info, handle, BLOCKING);
}

void mpi_comm_idup(struct comm *comm, MPI_Comm *handle, MPI_Request *request) {
  duplicate(comm, NULL, handle, NONBLOCKING(request));
}

void mpi_comm_idup_with_info(struct comm *comm, struct info *info, MPI_Comm *handle, MPI_Request *request) {
  duplicate(comm, info, handle, NONBLOCKING(request));
}

// What each member tells the others.
struct wish {
  int32_t color, key;
  uint64_t group; // a hash of the one that it passed to MPI_Comm_create
};

// The wishes of the local group, or of the remote one.
static const struct wish *wishes_of(const struct comm *comm, const struct wish *all, bool remote) {
  return all + (comm->side != remote ? (remote ? comm->group : comm->peers)->size : 0);
}

static struct group *select_color(const struct group *group, const struct wish *wishes, int color,
                                  struct session *session) {
  struct keyed *order = temporary(group->size, sizeof *order);
  int size = 0;
  for (int rank = 0; rank < group->size; rank++)
    if (wishes[rank].color == color) order[size++] = (struct keyed){(int64_t)wishes[rank].key - INT_MIN, rank};
  sort_keyed(order, size);
  int32_t *ranks = temporary(size, sizeof *ranks);
  for (int i = 0; i < size; i++) ranks[i] = group->ranks[order[i].value];
  return group_new(ranks, size, session);
}

static MPI_Comm split(struct comm *comm, const struct wish *all, int color) {
  uint64_t context = context_derive(comm_next_context(comm), color);
  if (color == MPI_UNDEFINED) return MPI_COMM_NULL;
  struct session *session = comm->group->session;
  struct group *remote =
      comm_is_inter(comm) ? select_color(comm->peers, wishes_of(comm, all, true), color, session) : NULL;
  if (remote && !remote->size) return MPI_COMM_NULL;
  return object_hand_out(
      comm_new(context, select_color(comm->group, wishes_of(comm, all, false), color, session), remote, comm));
}

// A rank that stays out needs nothing from the others.
static const struct wish *share_wishes(struct join *join, struct wish own) {
  if (own.color == MPI_UNDEFINED) join_withhold_order(join);
  return join_share(join, &own, sizeof own, NULL);
}

void mpi_comm_split(struct comm *comm, int color, int key, MPI_Comm *handle) {
  if (color < 0 && color != MPI_UNDEFINED)
    reject_value(FINDING_BAD_COLOR, MPI_ERR_ARG, "color", SHOW_COLOR, color, "it must be 0 or more, or MPI_UNDEFINED");
  *handle = split(comm, share_wishes(join_new(comm, comm->members->size), (struct wish){color, key, 0}), color);
}

// Nothing is known about the hardware but its nodes. Below a node, each rank is by itself.
static int color_of_type(const struct comm *comm, int type, const struct info *info) {
  const char *resource = info_look_up(info, "mpi_hw_resource_type");
  switch (type) {
  case MPI_UNDEFINED: return MPI_UNDEFINED;
  case MPI_COMM_TYPE_SHARED: return library_ask_node(library.rank);
  case MPI_COMM_TYPE_HW_UNGUIDED:
    if (comm->group->size == 1) return MPI_UNDEFINED;
    return group_is_on_one_node(comm->group) ? library.rank : library_ask_node(library.rank);
  case MPI_COMM_TYPE_HW_GUIDED:
  case MPI_COMM_TYPE_RESOURCE_GUIDED:
    return resource && !strcmp(resource, "mpi_shared_memory") ? library_ask_node(library.rank) : MPI_UNDEFINED;
  default:
    reject_value(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, "split_type", SHOW_NUMBER, type,
                 "it must be an MPI_COMM_TYPE_ constant, or MPI_UNDEFINED");
  }
}

void mpi_comm_split_type(struct comm *comm, int type, int key, struct info *info, MPI_Comm *handle) {
  int color = color_of_type(comm, type, info);
  struct join *join = join_new(comm, comm->members->size);
  if (type != MPI_UNDEFINED) join_add_number(join, "split_type", type);
  *handle = split(comm, share_wishes(join, (struct wish){color, key, 0}), color);
  if (*handle != MPI_COMM_NULL && type == MPI_COMM_TYPE_HW_UNGUIDED && info)
    info_put(info, "mpi_hw_resource_type", "mpi_shared_memory");
}

static void check_subgroup(const struct comm *comm, const struct group *group) {
  if (group_count_common(group, comm->group) != group->size)
    reject(FINDING_BAD_GROUP, MPI_ERR_GROUP, "the group has members that are not in the communicator");
}

void mpi_comm_create(struct comm *comm, struct group *group, MPI_Comm *handle) {
  check_subgroup(comm, group);
  int color = group->rank == MPI_UNDEFINED ? MPI_UNDEFINED : comm_is_inter(comm) ? 0 : group->ranks[0];
  struct wish own = {color, group->rank, group_hash(group, true)};
  struct join *join = join_new(comm, comm->members->size);
  if (!comm_is_inter(comm)) join_withhold_order(join);
  const struct wish *all = share_wishes(join, own), *local = wishes_of(comm, all, false);
  const int *places = group_inverse(group);
  for (int rank = 0; rank < comm->group->size; rank++) {
    int world_rank = comm->group->ranks[rank];
    if (local[rank].group != own.group && (comm_is_inter(comm) || places[world_rank] != MPI_UNDEFINED))
      report_fatal(FINDING_GROUP_MISMATCH, "ranks %d and %d pass different groups, where they must pass the same",
                   library.rank, world_rank);
  }
  *handle = split(comm, all, color);
}

// Only the group's members take part. Those that list them in different orders meet, and the model reports that.
static struct comm *create_from_group(uint64_t origin, const struct group *group, const struct comm *parent) {
  uint64_t meeting = context_derive(context_derive(origin, PURPOSE_GROUP), group_hash(group, false));
  struct comm *comm = comm_new(context_derive(meeting, context_tally(meeting)),
                               group_new(group->ranks, group->size, group->session), NULL, parent);
  join_run(join_new(comm, 0), BLOCKING);
  return comm;
}

void mpi_comm_create_group(struct comm *comm, struct group *group, int tag, MPI_Comm *handle) {
  check_subgroup(comm, group);
  *handle = MPI_COMM_NULL;
  if (group->rank != MPI_UNDEFINED)
    *handle = object_hand_out(create_from_group(context_derive(comm->context, tag), group, comm));
}

void mpi_comm_create_from_group(struct group *group, const char *tag, struct info *info, struct errhandler *errhandler,
                                MPI_Comm *handle) {
  errhandler_require_kind(errhandler, HANDLE_COMM);
  *handle = MPI_COMM_NULL;
  if (group->rank == MPI_UNDEFINED) return;
  struct comm *comm = create_from_group(context_derive_from_text(PURPOSE_GROUP, tag), group, NULL);
  comm->base.errhandler = object_retain(errhandler);
  info_add_hints(&comm->base, info);
  *handle = object_hand_out(comm);
}

void mpi_comm_set_info(struct comm *comm, struct info *info) {
  join_run(join_new(comm, 0), BLOCKING);
  info_add_hints(&comm->base, info);
}

static void end_comm(MPI_Comm *handle, bool disconnects) {
  struct comm *comm = check_comm(*handle, "comm");
  if (comm->base.object.permanent)
    reject(FINDING_FREEING_PREDEFINED_COMM, MPI_ERR_COMM, "%s is predefined, and can't be freed",
           SHOWN_HANDLE(*handle));
  attributes_delete_all(&comm->base);
  join_run(join_new(comm, 0), BLOCKING);
  pool_close(&comm->pool);
  if (disconnects) comm_disconnect(comm);
  object_withdraw(comm);
  *handle = MPI_COMM_NULL;
}

void mpi_comm_free(MPI_Comm *handle) {
  end_comm(handle, false);
}

void mpi_comm_disconnect(MPI_Comm *handle) {
  end_comm(handle, true);
}
