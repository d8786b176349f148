#include "mpi/communicators/group.h"

#include <string.h>

#include "mpi/buffers/buffer_checks.h"
#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/library.h"
#include "mpi/communicators/context.h"

static struct group empty = {{(intptr_t)MPI_GROUP_EMPTY, HANDLE_GROUP, .permanent = true}, .rank = MPI_UNDEFINED};

static void clear_group(void *object) {
  object_release(((struct group *)object)->session);
}

struct group *group_new(const int32_t *ranks, int size, struct session *session) {
  if (!size) return &empty;
  struct group *group = object_new(HANDLE_GROUP, sizeof *group + size * sizeof *ranks, clear_group);
  group->session = object_retain(session);
  group->size = size;
  group->ranks = memcpy(group + 1, ranks, size * sizeof *ranks);
  group->rank = group_rank_of(group, library.rank);
  for (int rank = 0; rank < size; rank++) group->object.mark = 31 * group->object.mark + ranks[rank] + 1;
  return group;
}

MPI_Group group_hand_out(const struct group *group) {
  return object_hand_out(group_new(group->ranks, group->size, group->session));
}

int group_rank_of(const struct group *group, int world_rank) {
  if (world_rank < group->size && group->ranks[world_rank] == world_rank) return world_rank;
  for (int rank = 0; rank < group->size; rank++)
    if (group->ranks[rank] == world_rank) return rank;
  return MPI_UNDEFINED;
}

const int *group_inverse(const struct group *group) {
  int *inverse = temporary(library.size, sizeof *inverse);
  for (int i = 0; i < library.size; i++) inverse[i] = MPI_UNDEFINED;
  for (int rank = 0; rank < group->size; rank++) inverse[group->ranks[rank]] = rank;
  return inverse;
}

// A list of ranks that grows, among the temporaries.
struct selection {
  int32_t *ranks;
  int size;
};

static struct selection new_selection(void) {
  return (struct selection){temporary(library.size, sizeof(int32_t)), 0};
}

// Adds the members of `from` that are in `filter`, or those that are not.
static struct selection select_members(struct selection selection, const struct group *from, const struct group *filter,
                                       bool inside) {
  const int *inverse = group_inverse(filter);
  for (int i = 0; i < from->size; i++)
    if ((inverse[from->ranks[i]] != MPI_UNDEFINED) == inside) selection.ranks[selection.size++] = from->ranks[i];
  return selection;
}

struct group *group_concatenate(const struct group *first, const struct group *second) {
  struct selection all = select_members(select_members(new_selection(), first, first, true), second, first, false);
  return group_new(all.ranks, all.size, first->size ? first->session : second->session);
}

int group_count_common(const struct group *left, const struct group *right) {
  return select_members(new_selection(), left, right, true).size;
}

int group_compare(const struct group *left, const struct group *right) {
  if (left->size != right->size || group_count_common(left, right) != left->size) return MPI_UNEQUAL;
  return left->size && memcmp(left->ranks, right->ranks, left->size * sizeof *left->ranks) ? MPI_SIMILAR : MPI_IDENT;
}

uint64_t group_hash(const struct group *group, bool ordered) {
  uint64_t hash = 0;
  for (int i = 0; i < group->size; i++) hash += context_derive(ordered ? i : 0, group->ranks[i]);
  return hash;
}

void group_field(const struct group *group) {
  guest_field(group->ranks, group->size * sizeof *group->ranks);
}

struct group *check_group(MPI_Group handle, const char *name) {
  return handle == MPI_GROUP_EMPTY ? &empty : check_handle(HANDLE_GROUP, handle, name);
}

void mpi_group_size(struct group *group, int *size) {
  *size = group->size;
}

void mpi_group_rank(struct group *group, int *rank) {
  *rank = group->rank;
}

void mpi_group_compare(struct group *left, struct group *right, int *result) {
  *result = group_compare(left, right);
}

void mpi_group_translate_ranks(struct group *from, int count, const int *ranks, struct group *to, int *translated) {
  const int *inverse = group_inverse(to);
  for (int i = 0; i < count; i++)
    translated[i] = ranks[i] == MPI_PROC_NULL
                        ? MPI_PROC_NULL
                        : inverse[from->ranks[check_rank_among(ranks[i], from->size, "a member of ranks1")]];
}

static MPI_Group publish(struct selection selection, const struct group *origin) {
  return object_hand_out(group_new(selection.ranks, selection.size, origin->session));
}

void mpi_group_union(struct group *left, struct group *right, MPI_Group *handle) {
  *handle = object_hand_out(group_concatenate(left, right));
}

void mpi_group_intersection(struct group *left, struct group *right, MPI_Group *handle) {
  *handle = publish(select_members(new_selection(), left, right, true), left);
}

void mpi_group_difference(struct group *left, struct group *right, MPI_Group *handle) {
  *handle = publish(select_members(new_selection(), left, right, false), left);
}

static void pick(struct selection *selection, bool *picked, const struct group *group, int rank) {
  if (picked[check_rank_among(rank, group->size, "a listed rank")])
    reject_value(FINDING_NOT_UNIQUE, MPI_ERR_RANK, "a listed rank", SHOW_NUMBER, rank, "it has been listed before");
  picked[rank] = true;
  selection->ranks[selection->size++] = group->ranks[rank];
}

static struct selection pick_ranks(const struct group *group, int count, const int *ranks) {
  struct selection selection = new_selection();
  bool *picked = temporary(group->size, sizeof *picked);
  for (int i = 0; i < count; i++) pick(&selection, picked, group, ranks[i]);
  return selection;
}

static struct selection pick_ranges(const struct group *group, int count, const int *ranges) {
  check_array(ranges, count, "ranges");
  CHECK_ELEMENTS(ranges, 3 * (int64_t)count, USE_LOAD, "ranges");
  struct selection selection = new_selection();
  bool *picked = temporary(group->size, sizeof *picked);
  for (int i = 0; i < count; i++, ranges += 3) {
    int64_t first = ranges[0], last = ranges[1], stride = ranges[2];
    if (!stride || (last - first) * stride < 0)
      reject_value(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, "a range's stride", SHOW_NUMBER, stride,
                   "it must lead from %" PRId64 " to %" PRId64, first, last);
    for (int64_t step = 0; step <= (last - first) / stride; step++)
      pick(&selection, picked, group, (int)(first + step * stride));
  }
  return selection;
}

static MPI_Group exclude(const struct group *group, struct selection selection) {
  struct group excluded = {.size = selection.size, .ranks = selection.ranks};
  return publish(select_members(new_selection(), group, &excluded, false), group);
}

void mpi_group_incl(struct group *group, int count, const int *ranks, MPI_Group *handle) {
  *handle = publish(pick_ranks(group, count, ranks), group);
}

void mpi_group_excl(struct group *group, int count, const int *ranks, MPI_Group *handle) {
  *handle = exclude(group, pick_ranks(group, count, ranks));
}

void mpi_group_range_incl(struct group *group, int count, const int *ranges, MPI_Group *handle) {
  *handle = publish(pick_ranges(group, count, ranges), group);
}

void mpi_group_range_excl(struct group *group, int count, const int *ranges, MPI_Group *handle) {
  *handle = exclude(group, pick_ranges(group, count, ranges));
}

void mpi_group_free(MPI_Group *handle) {
  object_withdraw(check_group(*handle, "group"));
  *handle = MPI_GROUP_NULL;
}

bool group_is_on_one_node(const struct group *group) {
  int own = library_ask_node(library.rank);
  for (int rank = 0; rank < group->size; rank++)
    if (rules_node_of(guest_rules(), group->ranks[rank], library.size) != own) return false;
  return true;
}
