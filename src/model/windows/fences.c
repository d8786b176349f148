#include "model/windows/fences.h"

#include "model/collectives/gathering.h"
#include "model/windows/epochs.h"
#include "model/windows/heads.h"

// A fence that closes no epoch need not synchronise: an access after it comes after its target's call of the fence, and
// after no other rank's (MPI 4.1, 12.5.1). Edition 1 put it after those of all ranks.
static bool orders_by_target(const struct cursor *cursor) {
  return cursor->model->options.rules.edition > FIRST_EDITION;
}

static struct epoch opened_by(const struct join *join, int rank, uint32_t clock) {
  return (struct epoch){join->record, clock, rank, OPENED_BY_FENCE, .granted = true, .event = join->event};
}

void fences_close(struct cursor *cursor, int rank, const struct join *join, uint32_t clock) {
  const struct join_head *head = join_head(cursor, join->record);
  if (!(head->flags & (JOIN_OPENS_EPOCH | JOIN_WAITS_FOR_ALL))) return;
  const struct epoch *closed = epochs_find(cursor, rank, OPENED_BY_FENCE, head->context, rank);
  if (closed) epochs_remove(cursor, rank, closed);
  if (head->flags & JOIN_OPENS_EPOCH)
    epochs_add(cursor, rank, opened_by(join, rank, orders_by_target(cursor) ? join->clock : clock));
}

static const struct join *open_join(const struct cursor *cursor, int rank, uint64_t window, unsigned flag) {
  const struct join *latest = NULL;
  array_each(join, &view(cursor, rank)->joins) {
    if (window_of(cursor, join->record) == window && join_head(cursor, join->record)->flags & flag) latest = join;
  }
  return latest;
}

const struct join *fences_opening(const struct cursor *cursor, int rank, uint64_t window) {
  return open_join(cursor, rank, window, JOIN_OPENS_EPOCH);
}

// Once all have joined the fence, the target keeps its epoch until all have joined the next, and the origin completes
// its accesses before it does that. If the fence has waited for all, the origin knows what they knew.
struct epoch fences_epoch_at(const struct cursor *cursor, int origin, uint64_t window, int target) {
  const struct join *own = fences_opening(cursor, origin, window);
  if (own) {
    const struct join *theirs = orders_by_target(cursor) ? gathering_partner(cursor, origin, own, target) : NULL;
    return theirs ? opened_by(theirs, target, theirs->clock) : (struct epoch){0};
  }
  const struct epoch *epoch = epochs_find(cursor, target, OPENED_BY_FENCE, window, target);
  assert(epoch);
  return *epoch;
}

// Without a lock or another epoch on the window, only a fence flushes it.
bool fences_is_closing(const struct cursor *cursor, int rank, uint64_t window) {
  array_each(epoch, &view(cursor, rank)->epochs) {
    if (epoch->opening != OPENED_BY_FENCE && window_of(cursor, epoch->record) == window) return false;
  }
  array_each(request, &view(cursor, rank)->requests) {
    if (request->kind == REQUEST_SYNCHRONISATION && window_of(cursor, request->record) == window &&
        epoch_head(cursor, request->record)->action == EPOCH_FLUSH)
      return true;
  }
  return open_join(cursor, rank, window, JOIN_WAITS_FOR_ALL);
}
