// The groups of transitions in a state: first one for each rank's call, then for each rank one for each of its
// requests, accesses, epochs and accesses to files. They are numbered anew whenever the choices are listed.
#ifndef AISLINN_MODEL_STATE_GROUPS_H
#define AISLINN_MODEL_STATE_GROUPS_H

#include "model/state/state.h"

enum group_kind { GROUP_CALL, GROUP_REQUEST, GROUP_ACCESS, GROUP_EPOCH, GROUP_FILE_ACCESS };

struct group {
  enum group_kind kind;
  int rank;
  size_t index; // in the rank's list of that kind
};

// Returns how many there are.
size_t groups_number(struct cursor *cursor);

struct group groups_find(const struct cursor *cursor, uint32_t group);

static inline uint32_t call_group(int rank) {
  return (uint32_t)rank;
}

static inline uint32_t request_group(const struct cursor *cursor, int rank, size_t index) {
  return cursor->first_group.items[rank] + (uint32_t)index;
}

static inline uint32_t access_group(const struct cursor *cursor, int rank, size_t index) {
  return request_group(cursor, rank, view(cursor, rank)->requests.count + index);
}

static inline uint32_t epoch_group(const struct cursor *cursor, int rank, size_t index) {
  return access_group(cursor, rank, view(cursor, rank)->accesses.count + index);
}

static inline uint32_t file_access_group(const struct cursor *cursor, int rank, size_t index) {
  return epoch_group(cursor, rank, view(cursor, rank)->epochs.count + index);
}

// For whatever a rank may still do: it begins with the answer to its call.
static inline void need_rank(const struct cursor *cursor, int rank, struct closure *closure) {
  if (!has_ended(cursor, rank)) need(closure, call_group(rank));
}

#endif
