#include "mpi/communicators/comm.h"

#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/library.h"
#include "mpi/collectives/join.h"
#include "mpi/communicators/context.h"
#include "mpi/objects/attribute.h"
#include "mpi/objects/info.h"

struct comm comm_world = {.base.object = {(intptr_t)MPI_COMM_WORLD, HANDLE_COMM, .permanent = true}};
struct comm comm_self = {.base.object = {(intptr_t)MPI_COMM_SELF, HANDLE_COMM, .permanent = true}};

static void set_groups(struct comm *comm, struct group *local, struct group *remote) {
  comm->group = local;
  comm->peers = remote ? remote : object_retain(local);
  comm->side = remote && remote->ranks[0] < local->ranks[0];
  comm->members = !remote      ? object_retain(local)
                  : comm->side ? group_concatenate(remote, local)
                               : group_concatenate(local, remote);
}

void comm_start(void) {
  int32_t *ranks = temporary(library.size, sizeof *ranks);
  for (int rank = 0; rank < library.size; rank++) ranks[rank] = rank;
  set_groups(&comm_world, group_new(ranks, library.size, NULL), NULL);
  set_groups(&comm_self, group_new(&library.rank, 1, NULL), NULL);
  comm_world.context = context_derive(PURPOSE_WORLD, 0);
  comm_self.context = context_derive(PURPOSE_SELF, library.rank);
}

static void clear_comm(void *object) {
  struct comm *comm = object;
  object_release(comm->group);
  object_release(comm->peers);
  object_release(comm->members);
  if (comm->topology) guest_free(comm->topology);
  annotated_clear(&comm->base);
}

struct comm *comm_new(uint64_t context, struct group *local, struct group *remote, const struct comm *parent) {
  struct comm *comm = object_new(HANDLE_COMM, sizeof *comm, clear_comm);
  comm->context = context;
  set_groups(comm, local, remote);
  if (parent) comm->base.errhandler = object_retain(parent->base.errhandler);
  return comm;
}

uint64_t comm_next_context(struct comm *comm) {
  return context_derive(context_derive(comm->context, PURPOSE_CHILD), comm->children++);
}

void mpi_comm_size(struct comm *comm, int *size) {
  *size = comm->group->size;
}

void mpi_comm_rank(struct comm *comm, int *rank) {
  *rank = comm->group->rank;
}

void mpi_comm_group(struct comm *comm, MPI_Group *handle) {
  *handle = group_hand_out(comm->group);
}

void mpi_comm_remote_size(struct comm *comm, int *size) {
  *size = comm->peers->size;
}

void mpi_comm_remote_group(struct comm *comm, MPI_Group *handle) {
  *handle = group_hand_out(comm->peers);
}

void mpi_comm_test_inter(struct comm *comm, int *flag) {
  *flag = comm_is_inter(comm);
}

// The results grow with the difference.
void mpi_comm_compare(struct comm *left, struct comm *right, int *result) {
  int local = group_compare(left->group, right->group), remote = group_compare(left->peers, right->peers);
  int worse = local > remote ? local : remote;
  *result = left == right ? MPI_IDENT : worse == MPI_IDENT ? MPI_CONGRUENT : worse;
}

void mpi_comm_get_name(struct comm *comm, char *name, int *length) {
  annotated_get_name(comm, MPI_COMM_NULL, name, length);
}

void mpi_comm_set_name(struct comm *comm, const char *name) {
  annotated_set_name(&comm->base, name);
}

void mpi_comm_get_info(struct comm *comm, MPI_Info *handle) {
  *handle = info_hand_out_hints(&comm->base);
}

void mpi_comm_set_info(struct comm *comm, struct info *info) {
  join_run(join_new(comm, 0), BLOCKING);
  info_add_hints(&comm->base, info);
}

void mpi_comm_get_parent(MPI_Comm *handle) {
  *handle = MPI_COMM_NULL;
}

void mpi_comm_free(MPI_Comm *handle) {
  struct comm *comm = check_comm(*handle, "comm");
  if (comm->base.object.permanent)
    reject(FINDING_FREEING_PREDEFINED_COMM, MPI_ERR_COMM, "%s is predefined, and can't be freed",
           SHOWN_HANDLE(*handle));
  attributes_delete_all(&comm->base);
  join_run(join_new(comm, 0), BLOCKING);
  pool_close(&comm->pool);
  object_withdraw(comm);
  *handle = MPI_COMM_NULL;
}
