#include "model/windows/grants.h"

#include "model/collectives/gathering.h"
#include "model/order/order.h"
#include "model/state/groups.h"
#include "model/state/lessons.h"
#include "model/windows/epochs.h"
#include "model/windows/fences.h"

static bool is_exclusive(const struct cursor *cursor, const struct epoch *lock) {
  return epoch_head(cursor, lock->record)->action == EPOCH_LOCK_EXCLUSIVE;
}

// The other rank's lock that can't be held together with this one, or NULL.
static const struct epoch *conflicting_lock(const struct cursor *cursor, int other, const struct epoch *lock) {
  const struct epoch *theirs =
      epochs_find(cursor, other, OPENED_BY_LOCK, window_of(cursor, lock->record), lock->target);
  return theirs && theirs != lock && (is_exclusive(cursor, lock) || is_exclusive(cursor, theirs)) ? theirs : NULL;
}

static bool holds_against(const struct cursor *cursor, int other, const struct epoch *lock) {
  const struct epoch *theirs = conflicting_lock(cursor, other, lock);
  return theirs && theirs->granted;
}

static const struct notice *post_for(const struct cursor *cursor, int rank, const struct epoch *start) {
  return epochs_find_notice(cursor, rank, NOTICE_POST, window_of(cursor, start->record), start->target);
}

bool grants_enabled(const struct cursor *cursor, int rank, size_t index) {
  const struct epoch *epoch = &view(cursor, rank)->epochs.items[index];
  if (epoch->granted) return false;
  switch (epoch->opening) {
  case OPENED_BY_FENCE:
  case OPENED_BY_POST: return false;
  case OPENED_BY_START: return post_for(cursor, rank, epoch);
  case OPENED_BY_LOCK:
    for (int other = 0; other < cursor->size; other++)
      if (holds_against(cursor, other, epoch)) return false;
    return true;
  }
  UNREACHABLE();
}

// With MPI_MODE_NOCHECK, the post's clock ends with a fact of its own, which the start must know.
static void check_start(struct cursor *cursor, int rank, const struct epoch *start, const struct notice *post) {
  bool ours = epoch_head(cursor, start->record)->promises & PROMISE_NO_CHECK,
       theirs = epoch_head(cursor, post->record)->promises & PROMISE_NO_CHECK;
  if (ours == theirs &&
      (!ours || order_known(cursor, start->clock, post->peer) >= order_known(cursor, post->clock, post->peer)))
    return;
  struct finding *finding =
      state_raise_between(cursor, FINDING_RMA_PROMISE, entry_location(cursor, rank, start, "starts"),
                          entry_location(cursor, post->peer, post, "posts"));
  if (!finding) return;
  finding->message = alloc_format(
      ours == theirs ? "Rank %d's MPI_Win_start asserts MPI_MODE_NOCHECK, but can come before rank %d's MPI_Win_post."
                     : "Only one of rank %d's MPI_Win_start and rank %d's MPI_Win_post asserts MPI_MODE_NOCHECK.",
      rank, post->peer);
}

static void grant_start(struct cursor *cursor, int rank, struct epoch *start) {
  const struct notice *post = post_for(cursor, rank, start);
  check_start(cursor, rank, start, post);
  start->clock = post->clock;
  epochs_remove_notice(cursor, rank, post);
}

static void trace_lock(struct cursor *cursor, int rank, const struct epoch *lock) {
  struct event event = {EVENT_WINDOW, .rank = rank, .peer = lock->target, .call = lock->event,
                        .text = alloc_format("gets the lock of rank %d", lock->target)};
  if (lessons_cover(cursor, LESSON_CONTENDED, lock->record))
    event.choice = alloc_format("rank %d was next to get the lock of rank %d", rank, lock->target);
  trace_add(cursor->observer.trace, event);
}

// It comes after the unlocks that it had to wait for: all of them, or for a shared lock the exclusive ones.
static void grant_lock(struct cursor *cursor, int rank, struct epoch *lock) {
  if (cursor->observer.trace) trace_lock(cursor, rank, lock);
  enum notice_kind kind = is_exclusive(cursor, lock) ? NOTICE_UNLOCK : NOTICE_EXCLUSIVE_UNLOCK;
  const struct notice *unlock =
      epochs_find_notice(cursor, lock->target, kind, window_of(cursor, lock->record), lock->target);
  lock->clock = unlock ? unlock->clock : 0;
}

void grants_take(struct cursor *cursor, int rank, size_t index) {
  assert(grants_enabled(cursor, rank, index));
  struct epoch *epoch = &change(cursor, rank)->epochs.items[index];
  epoch->granted = true;
  (epoch->opening == OPENED_BY_START ? grant_start : grant_lock)(cursor, rank, epoch);
}

bool grants_take_forced(struct cursor *cursor, int rank) {
  const epoch_list *epochs = &view(cursor, rank)->epochs;
  bool granted = false;
  for (size_t i = 0; i < epochs->count; i++) {
    if (!grants_enabled(cursor, rank, i) || lessons_cover(cursor, LESSON_CONTENDED, epochs->items[i].record)) continue;
    grants_take(cursor, rank, i);
    granted = true;
  }
  return granted;
}

static uint32_t group_of(const struct cursor *cursor, int rank, const struct epoch *epoch) {
  return epoch_group(cursor, rank, (size_t)(epoch - view(cursor, rank)->epochs.items));
}

// Any rank may still ask for a lock that conflicts, or release one.
void grants_needs(const struct cursor *cursor, int rank, size_t index, struct closure *closure) {
  const struct epoch *epoch = &view(cursor, rank)->epochs.items[index];
  switch (epoch->opening) {
  case OPENED_BY_FENCE:
  case OPENED_BY_POST: return;
  case OPENED_BY_START: need_rank(cursor, epoch->target, closure); return;
  case OPENED_BY_LOCK:
    for (int other = 0; other < cursor->size; other++) {
      need_rank(cursor, other, closure);
      const struct epoch *theirs = conflicting_lock(cursor, other, epoch);
      if (theirs && !theirs->granted) need(closure, group_of(cursor, other, theirs));
    }
    return;
  }
  UNREACHABLE();
}

bool grants_are_open(const struct cursor *cursor, int rank, const struct access_head *access, uint32_t *clock) {
  if (access->epoch == EPOCH_FENCE) {
    struct epoch fenced = fences_epoch_at(cursor, rank, access->window, access->target);
    *clock = fenced.clock;
    return fenced.record;
  }
  const struct epoch *epoch = epochs_towards(cursor, rank, access->window, access->target);
  *clock = epoch ? epoch->clock : 0;
  return !epoch || epoch->granted;
}

void grants_need_opening(const struct cursor *cursor, int rank, const struct access_head *access,
                         struct closure *closure) {
  const struct epoch *epoch = epochs_towards(cursor, rank, access->window, access->target);
  if (epoch && !epoch->granted) need(closure, group_of(cursor, rank, epoch));
  if (!fences_opening(cursor, rank, access->window)) return;
  for (int other = 0; other < cursor->size; other++) need_rank(cursor, other, closure);
}

const char *grants_partners(struct cursor *cursor, int rank, uint64_t window, int target, words *ranks) {
  const struct epoch *epoch = epochs_towards(cursor, rank, window, target);
  const struct join *fence = fences_opening(cursor, rank, window);
  if (!epoch && fence) {
    gathering_add_missing(gathering_of(cursor, rank, fence), ranks);
    return "to join";
  }
  if (!epoch || epoch->granted) return NULL;
  if (epoch->opening == OPENED_BY_START) {
    array_push(ranks, (uint32_t)target);
    return "to post";
  }
  for (int other = 0; other < cursor->size; other++)
    if (holds_against(cursor, other, epoch)) array_push(ranks, (uint32_t)other);
  return "to unlock";
}
