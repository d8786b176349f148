#include "model/state/groups.h"

size_t groups_number(struct cursor *cursor) {
  size_t count = (size_t)cursor->size;
  for (int rank = 0; rank < cursor->size; rank++) {
    const struct rank_state *state = view(cursor, rank);
    cursor->first_group.items[rank] = (uint32_t)count;
    count += state->requests.count + state->accesses.count + state->epochs.count + state->file_accesses.count;
  }
  assert(count < UINT32_MAX);
  return count;
}

struct group groups_find(const struct cursor *cursor, uint32_t group) {
  if (group < (uint32_t)cursor->size) return (struct group){GROUP_CALL, (int)group, 0};
  int rank = 0;
  for (int end = cursor->size; end - rank > 1;) {
    int middle = (rank + end) / 2;
    *(cursor->first_group.items[middle] <= group ? &rank : &end) = middle;
  }
  if (group < access_group(cursor, rank, 0))
    return (struct group){GROUP_REQUEST, rank, group - request_group(cursor, rank, 0)};
  if (group < epoch_group(cursor, rank, 0))
    return (struct group){GROUP_ACCESS, rank, group - access_group(cursor, rank, 0)};
  if (group < file_access_group(cursor, rank, 0))
    return (struct group){GROUP_EPOCH, rank, group - epoch_group(cursor, rank, 0)};
  assert(group < file_access_group(cursor, rank, view(cursor, rank)->file_accesses.count));
  return (struct group){GROUP_FILE_ACCESS, rank, group - file_access_group(cursor, rank, 0)};
}
