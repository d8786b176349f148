// Communicators.
#ifndef AISLINN_MPI_COMM_H
#define AISLINN_MPI_COMM_H

#include "mpi/communicators/group.h"

struct comm {
  struct annotated base;
  uint64_t context;
  uint64_t children;         // how many contexts have been derived from it
  struct group *group;       // the local one
  struct group *peers;       // whom ranks in its calls name: the remote group of an intercommunicator, or else `group`
  struct group *members;     // both groups, in an order on which they agree
  uint8_t side;              // whether the local group comes second in that
  bool probed;               // by a probe that claims nothing, while hints gave up order
  bool unfinished;           // until the request of its MPI_Comm_idup is complete
  struct topology *topology; // NULL if it has none
  struct pool *pool;         // NULL while no buffer is attached
};

extern struct comm comm_world, comm_self;

static inline bool comm_is_inter(const struct comm *comm) {
  return comm->peers != comm->group;
}

// Sets up the two predefined communicators.
void comm_start(void);

// Takes the references to the groups; `remote` is NULL for an intracommunicator. The parent may be NULL.
struct comm *comm_new(uint64_t context, struct group *local, struct group *remote, const struct comm *parent);

// Takes it from the communicators on which MPI_Session_finalize may wait.
void comm_disconnect(struct comm *comm);

// A new context. Each member gets the same one, as long as all of them ask in the same collective call.
uint64_t comm_next_context(struct comm *comm);

// Each makes the communicator the call's subject.
struct comm *check_comm(MPI_Comm handle, const char *name);
struct comm *check_intracomm(MPI_Comm handle, const char *name);
struct comm *check_intercomm(MPI_Comm handle, const char *name);

// Ranks, in the call's communicator or window.
int check_rank(int rank, const char *name);
int check_peer(int rank, const char *name);
int check_source(int rank, const char *name);
int check_root(int rank, const char *name);

#endif
