// Groups: lists of ranks of MPI_COMM_WORLD, which never change.
#ifndef AISLINN_MPI_GROUP_H
#define AISLINN_MPI_GROUP_H

#include "mpi/calls/object.h"

struct group {
  struct object object;
  struct session *session; // that it derives from, or NULL
  int size;
  int rank; // this rank's, or MPI_UNDEFINED
  int32_t *ranks;
};

// MPI_GROUP_EMPTY's object if there are no ranks.
struct group *group_new(const int32_t *ranks, int size, struct session *session);
struct group *group_concatenate(const struct group *first, const struct group *second);

// A handle to a copy, so that each handle is freed on its own.
MPI_Group group_hand_out(const struct group *group);

// MPI_UNDEFINED for a rank of MPI_COMM_WORLD that is not a member.
int group_rank_of(const struct group *group, int world_rank);

// The same for all ranks of MPI_COMM_WORLD, as a temporary.
const int *group_inverse(const struct group *group);

int group_compare(const struct group *left, const struct group *right);
int group_count_common(const struct group *left, const struct group *right);

// A hash of the members, with or without their order.
uint64_t group_hash(const struct group *group, bool ordered);

// Adds the members to the last record.
void group_field(const struct group *group);

struct group *check_group(MPI_Group handle, const char *name);

bool group_is_on_one_node(const struct group *group);

#endif
