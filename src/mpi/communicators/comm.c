#include "mpi/communicators/comm.h"

#include "mpi/calls/arguments.h"
#include "mpi/calls/edition.h"
#include "mpi/calls/handler.h"
#include "mpi/calls/library.h"
#include "mpi/communicators/context.h"
#include "mpi/communicators/session.h"
#include "mpi/objects/annotated.h"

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

static void connect(struct comm *comm) {
  struct session *session = comm->group->session;
  if (!session || !session->base.object.copies || comm->members->size == 1 || !edition_lets_session_finalize_wait())
    return;
  struct connection *connection = allocate(1, sizeof *connection);
  *connection = (struct connection){session->connections, object_retain(comm)};
  session->connections = connection;
}

void comm_disconnect(struct comm *comm) {
  if (!comm->group->session) return;
  struct connection **link = &comm->group->session->connections;
  while (*link && (*link)->comm != comm) link = &(*link)->next;
  struct connection *connection = *link;
  if (!connection) return;
  *link = connection->next;
  guest_free(connection);
  object_release(comm);
}

struct comm *comm_new(uint64_t context, struct group *local, struct group *remote, const struct comm *parent) {
  struct comm *comm = object_new(HANDLE_COMM, sizeof *comm, clear_comm);
  comm->context = context;
  set_groups(comm, local, remote);
  comm->base.object.mark = context;
  connect(comm);
  if (parent) comm->base.errhandler = object_retain(parent->base.errhandler);
  return comm;
}

uint64_t comm_next_context(struct comm *comm) {
  return context_derive(context_derive(comm->context, PURPOSE_CHILD), comm->children++);
}

COMMON_PATH struct comm *check_comm(MPI_Comm handle, const char *name) {
  struct comm *comm = handle == MPI_COMM_WORLD ? &comm_world : handle == MPI_COMM_SELF ? &comm_self : NULL;
  if (comm)
    library_require_world();
  else
    comm = check_handle(HANDLE_COMM, handle, name);
  entry_choose_subject(&comm->base.object, comm);
  if (comm->unfinished)
    reject(FINDING_BAD_COMM, MPI_ERR_COMM, "the MPI_Comm_idup that creates %s is not complete", name);
  return comm;
}

struct comm *check_intracomm(MPI_Comm handle, const char *name) {
  struct comm *comm = check_comm(handle, name);
  if (comm_is_inter(comm)) reject(FINDING_BAD_COMM, MPI_ERR_COMM, "%s must not be an intercommunicator", name);
  return comm;
}

struct comm *check_intercomm(MPI_Comm handle, const char *name) {
  struct comm *comm = check_comm(handle, name);
  if (!comm_is_inter(comm)) reject(FINDING_BAD_COMM, MPI_ERR_COMM, "%s must be an intercommunicator", name);
  return comm;
}

int check_rank(int rank, const char *name) {
  return check_rank_among(rank, current->comm->group->size, name);
}

int check_peer(int rank, const char *name) {
  return rank == MPI_PROC_NULL ? rank : check_rank_among(rank, current->comm->peers->size, name);
}

int check_source(int rank, const char *name) {
  return rank == MPI_ANY_SOURCE ? rank : check_peer(rank, name);
}

int check_root(int rank, const char *name) {
  if (comm_is_inter(current->comm) && (rank == MPI_ROOT || rank == MPI_PROC_NULL)) return rank;
  return check_rank_for(MPI_ERR_ROOT, rank, current->comm->peers->size, name);
}
