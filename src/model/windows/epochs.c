#include "model/windows/epochs.h"

#include "model/windows/heads.h"

struct epoch *epochs_find(const struct cursor *cursor, int rank, enum epoch_opening opening, uint64_t window,
                          int target) {
  array_each(epoch, &view(cursor, rank)->epochs) {
    if (epoch->opening == opening && epoch->target == target && window_of(cursor, epoch->record) == window)
      return epoch;
  }
  return NULL;
}

struct notice *epochs_find_notice(const struct cursor *cursor, int rank, enum notice_kind kind, uint64_t window,
                                  int peer) {
  array_each(notice, &view(cursor, rank)->notices) {
    if (notice->kind == kind && notice->peer == peer && window_of(cursor, notice->record) == window) return notice;
  }
  return NULL;
}

struct epoch *epochs_towards(const struct cursor *cursor, int rank, uint64_t window, int target) {
  struct epoch *lock = epochs_find(cursor, rank, OPENED_BY_LOCK, window, target);
  return lock ? lock : epochs_find(cursor, rank, OPENED_BY_START, window, target);
}

// Any fixed order makes equal situations equal states. Schedules of edition 1 count grants in this one.
struct sort_key {
  unsigned kind;
  uint32_t record;
  int peer;
};

static bool comes_after(const struct cursor *cursor, struct sort_key left, struct sort_key right) {
  uint64_t left_window = window_of(cursor, left.record), right_window = window_of(cursor, right.record);
  if (left.kind != right.kind) return left.kind > right.kind;
  return left_window != right_window ? left_window > right_window : left.peer > right.peer;
}

static struct sort_key key_of_epoch(const struct epoch *epoch) {
  return (struct sort_key){epoch->opening, epoch->record, epoch->target};
}

static struct sort_key key_of_notice(const struct notice *notice) {
  return (struct sort_key){notice->kind, notice->record, notice->peer};
}

void epochs_add(struct cursor *cursor, int rank, struct epoch epoch) {
  epoch_list *epochs = &change(cursor, rank)->epochs;
  size_t at = epochs->count;
  while (at && comes_after(cursor, key_of_epoch(&epochs->items[at - 1]), key_of_epoch(&epoch))) at--;
  assert(!at || comes_after(cursor, key_of_epoch(&epoch), key_of_epoch(&epochs->items[at - 1])));
  deque_insert(epochs, at, epoch);
}

void epochs_remove(struct cursor *cursor, int rank, const struct epoch *epoch) {
  epoch_list *epochs = &change(cursor, rank)->epochs;
  assert(epoch);
  deque_remove(epochs, (size_t)(epoch - epochs->items));
}

void epochs_notify(struct cursor *cursor, int rank, struct notice notice) {
  notice_list *notices = &change(cursor, rank)->notices;
  size_t at = notices->count;
  while (at && comes_after(cursor, key_of_notice(&notices->items[at - 1]), key_of_notice(&notice))) at--;
  deque_insert(notices, at, notice);
}

void epochs_remove_notice(struct cursor *cursor, int rank, const struct notice *notice) {
  notice_list *notices = &change(cursor, rank)->notices;
  assert(notice);
  deque_remove(notices, (size_t)(notice - notices->items));
}

static bool still_matters(const struct notice *notice) {
  switch (notice->kind) {
  case NOTICE_POST:
  case NOTICE_COMPLETE: return true;
  case NOTICE_UNLOCK:
  case NOTICE_EXCLUSIVE_UNLOCK: return notice->clock;
  }
  UNREACHABLE();
}

void epochs_collect(struct cursor *cursor, int rank) {
  state_remove_if(cursor, rank, notices, notice, !still_matters(notice));
}
