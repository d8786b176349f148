// The calls that join two groups in an intercommunicator, and merge them.
#include <string.h>

#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/library.h"
#include "mpi/collectives/join.h"
#include "mpi/communicators/comm.h"
#include "mpi/communicators/context.h"
#include "mpi/messages/transfer.h"
#include "mpi/objects/errhandler.h"
#include "mpi/objects/info.h"
#include "mpi/requests/launch.h"

// What one leader tells the other. It has room for all ranks, so that its size is known.
struct introduction {
  uint64_t context;
  int32_t size, ranks[];
};

static struct buffer new_introduction(void) {
  size_t size = sizeof(struct introduction) + library.size * sizeof(int32_t);
  return buffer_of(temporary(size, 1), size, MPI_BYTE);
}

static void meet_remote_leader(const struct comm *local, uint64_t context, struct comm *bridge, int leader, int tag,
                               const struct buffer *answer) {
  struct buffer greeting = new_introduction();
  struct introduction *own = (struct introduction *)greeting.address;
  own->context = context;
  own->size = local->group->size;
  memcpy(own->ranks, local->group->ranks, own->size * sizeof *own->ranks);
  struct request draft = transfer_draft(bridge);
  draft.transfer.context = context_derive(bridge->context, PURPOSE_LEADERS);
  draft.internal = true;
  transfer_add_send(&draft, &greeting, leader, tag);
  transfer_add_receive(&draft, answer, leader, tag);
  launch_request(&draft, BLOCKING, MPI_STATUS_IGNORE);
}

static struct join *leader_join(struct comm *local, int leader) {
  struct join *join = join_new(local, local->group->size);
  join->internal = true;
  join_add_term(join, JOIN_TERMS, "local_leader", shown(SHOW_RANK, leader).text);
  return join;
}

static void check_disjoint(const struct group *local, const struct group *remote) {
  if (group_count_common(local, remote))
    reject(FINDING_BAD_GROUP, MPI_ERR_GROUP, "the local and the remote group overlap");
}

// The first join compares the leaders before any of them waits for its partner.
void mpi_intercomm_create(struct comm *local, int leader, MPI_Comm bridge_handle, int remote_leader, int tag,
                          MPI_Comm *handle) {
  uint64_t context = comm_next_context(local);
  struct buffer answer = new_introduction();
  struct join *join = leader_join(local, leader);
  join_run(leader_join(local, leader), BLOCKING);
  if (local->group->rank == leader) {
    struct comm *bridge = check_comm(bridge_handle, "peer_comm");
    meet_remote_leader(local, context, bridge, check_rank_among(remote_leader, bridge->peers->size, "remote_leader"),
                       check_tag(tag, "tag"), &answer);
    join_send_to_all(join, join_give(join, answer));
  }
  join_receive(join, leader, 0, join_take(join, answer));
  join_run(join, BLOCKING);
  struct introduction *other = (struct introduction *)answer.address;
  check_disjoint(local->group, &(struct group){.size = other->size, .ranks = other->ranks});
  struct group *remote = group_new(other->ranks, other->size, local->group->session);
  *handle = object_hand_out(
      comm_new(context_derive(context + other->context, 0), object_retain(local->group), remote, local));
}

void mpi_intercomm_create_from_groups(struct group *local, int leader, struct group *remote, int remote_leader,
                                      const char *tag, struct info *info, struct errhandler *errhandler,
                                      MPI_Comm *handle) {
  errhandler_require_kind(errhandler, HANDLE_COMM);
  *handle = MPI_COMM_NULL;
  if (!local->size || !remote->size) return;
  if (local->rank == MPI_UNDEFINED) reject(FINDING_BAD_GROUP, MPI_ERR_GROUP, "this rank is not in local_group");
  check_rank_among(leader, local->size, "local_leader");
  if (local->rank == leader) check_rank_among(remote_leader, remote->size, "remote_leader");
  check_disjoint(local, remote);
  uint64_t meeting = context_derive(context_derive_from_text(PURPOSE_LEADERS, tag),
                                    group_hash(local, false) + group_hash(remote, false));
  struct comm *comm =
      comm_new(context_derive(meeting, context_tally(meeting)), group_new(local->ranks, local->size, local->session),
               group_new(remote->ranks, remote->size, local->session), NULL);
  comm->base.errhandler = object_retain(errhandler);
  info_add_hints(&comm->base, info);
  struct join *join = join_new(comm, 0);
  join_add_term(join, JOIN_SIDE_TERMS, "local_leader", shown(SHOW_RANK, leader).text);
  join_run(join, BLOCKING);
  *handle = object_hand_out(comm);
}

void mpi_intercomm_merge(struct comm *comm, int high, MPI_Comm *handle) {
  struct join *join = join_new(comm, comm->members->size);
  join_add_flag(join, JOIN_SIDE_TERMS, "high", high);
  const bool *all = join_share(join, &(bool){high}, sizeof(bool), NULL);
  bool swapped = all[0] && !all[comm->members->size - 1];
  struct group *group =
      comm->side != swapped ? group_concatenate(comm->peers, comm->group) : group_concatenate(comm->group, comm->peers);
  *handle = object_hand_out(comm_new(comm_next_context(comm), group, NULL, comm));
}
