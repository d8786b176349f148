#include "model/windows/fences.h"

#include "model/collectives/gathering.h"
#include "model/windows/epochs.h"
#include "model/windows/heads.h"

void fences_close(struct cursor *cursor, int rank, const struct join *join, uint32_t clock) {
  const struct join_head *head = join_head(cursor, join->record);
  if (!(head->flags & (JOIN_OPENS_EPOCH | JOIN_WAITS_FOR_ALL))) return;
  const struct epoch *closed = epochs_find(cursor, rank, OPENED_BY_FENCE, head->context, rank);
  if (closed) epochs_remove(cursor, rank, closed);
  if (head->flags & JOIN_OPENS_EPOCH)
    epochs_add(cursor, rank,
               (struct epoch){join->record, clock, rank, OPENED_BY_FENCE, .granted = true, .event = join->event});
}

static const struct join *open_join(const struct cursor *cursor, int rank, uint64_t window, unsigned flag) {
  array_each(join, &view(cursor, rank)->joins) {
    if (window_of(cursor, join->record) == window && join_head(cursor, join->record)->flags & flag) return join;
  }
  return NULL;
}

const struct join *fences_opening(const struct cursor *cursor, int rank, uint64_t window) {
  return open_join(cursor, rank, window, JOIN_OPENS_EPOCH);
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
