#include "model/windows/completion.h"

#include "model/order/open_uses.h"
#include "model/order/order.h"
#include "model/windows/epochs.h"
#include "model/windows/mirrors.h"
#include "protocol/names.h"

// `ends` has a bit for each enum open_until. An observation may be of a use of another window over the same memory, so
// it goes by its access.
static bool is_ended_by(const struct cursor *cursor, const struct synchronisation *call, unsigned ends,
                        const struct open_use *open) {
  const struct use *use = use_of(cursor, open->use);
  if (!(ends >> open->until & 1) || (open->access ? window_of(cursor, open->access) : use->window) != call->window)
    return false;
  if (open->until == UNTIL_EPOCH_ENDS && call->action == EPOCH_WAIT) return use->mode == USE_EXPOSURE;
  return synchronisation_concerns(call, open->peer);
}

static void close_uses(struct cursor *cursor, const struct synchronisation *call, unsigned ends) {
  open_uses_close_if(cursor, call->rank, open, is_ended_by(cursor, call, ends, open));
}

static bool concerns_lock(const struct cursor *cursor, const struct synchronisation *call, const struct epoch *epoch) {
  return epoch->opening == OPENED_BY_LOCK && window_of(cursor, epoch->record) == call->window &&
         synchronisation_concerns(call, epoch->target);
}

static void learn_from_own_lock(struct cursor *cursor, const struct synchronisation *call) {
  const struct epoch *lock = epochs_find(cursor, call->rank, OPENED_BY_LOCK, call->window, call->rank);
  if (lock && concerns_lock(cursor, call, lock)) order_learn(cursor, call->rank, lock->clock);
}

static void learn_from_grants(struct cursor *cursor, const struct synchronisation *call) {
  array_each(epoch, &view(cursor, call->rank)->epochs) {
    bool is_access_epoch = epoch->opening == OPENED_BY_LOCK || epoch->opening == OPENED_BY_START;
    if (is_access_epoch && window_of(cursor, epoch->record) == call->window &&
        synchronisation_concerns(call, epoch->target))
      order_learn(cursor, call->rank, epoch->clock);
  }
}

// A library needn't take another rank's lock at all while nothing is accessed under it. Here it does, and that is a
// bound if the rank learns anything from it alone.
static void learn_from_locks(struct cursor *cursor, const struct synchronisation *call) {
  const struct rank_state *state = view(cursor, call->rank);
  array_each(lock, &state->epochs) {
    if ((lock->accessed || lock->target == call->rank) && concerns_lock(cursor, call, lock))
      order_learn(cursor, call->rank, lock->clock);
  }
  array_each(lock, &state->epochs) {
    if (!concerns_lock(cursor, call, lock) || order_join(cursor, state->clock, lock->clock) == state->clock) continue;
    findings_bound(cursor->findings, BOUND_IDLE_LOCK, entry_location(cursor, call->rank, lock, "locks"), NULL);
    order_learn(cursor, call->rank, lock->clock);
  }
}

static void flush(struct cursor *cursor, const struct synchronisation *call) {
  learn_from_locks(cursor, call);
  close_uses(cursor, call, 1 << UNTIL_FLUSH | 1 << UNTIL_COMPLETE | 1 << UNTIL_OBSERVED);
}

// Its records only say which window it is. It keeps the one with the lowest name, so as not to depend on their order.
static void leave_clock(struct cursor *cursor, const struct epoch *lock, enum notice_kind kind, uint32_t clock) {
  struct notice *notice = epochs_find_notice(cursor, lock->target, kind, window_of(cursor, lock->record), lock->target);
  if (!notice) {
    epochs_notify(cursor, lock->target, (struct notice){lock->record, clock, lock->target, .kind = kind});
    return;
  }
  change(cursor, lock->target);
  notice->clock = order_join(cursor, notice->clock, clock);
  if (names_compare_records(cursor->store, lock->record, notice->record) < 0) notice->record = lock->record;
}

static void unlock(struct cursor *cursor, const struct synchronisation *call) {
  flush(cursor, call);
  close_uses(cursor, call, 1 << UNTIL_EPOCH_ENDS);
  uint32_t clock = view(cursor, call->rank)->clock;
  for (size_t i = 0; i < call->peers.count; i++) {
    const struct epoch *lock = epochs_find(cursor, call->rank, OPENED_BY_LOCK, call->window, (int)call->peers.items[i]);
    assert(lock && lock->granted);
    leave_clock(cursor, lock, NOTICE_UNLOCK, clock);
    if (epoch_head(cursor, lock->record)->action == EPOCH_LOCK_EXCLUSIVE)
      leave_clock(cursor, lock, NOTICE_EXCLUSIVE_UNLOCK, clock);
    epochs_remove(cursor, call->rank, lock);
  }
}

// The accesses are complete at their targets only when those have waited. A target may be the rank itself.
static void hand_over_uses(struct cursor *cursor, const struct synchronisation *call) {
  ARRAY(struct open_use) handed = {0};
  array_each(open, &view(cursor, call->rank)->open_uses) {
    if (is_ended_by(cursor, call, 1 << UNTIL_FLUSH, open)) array_push(&handed, *open);
  }
  state_remove_if(cursor, call->rank, open_uses, open, is_ended_by(cursor, call, 1 << UNTIL_FLUSH, open));
  array_each(open, &handed) {
    open_uses_add(cursor, open->peer,
                  (struct open_use){open->use, .clock = open->clock, call->rank, UNTIL_WIN_WAIT, .event = open->event});
  }
  free(handed.items);
}

static void end_access_epoch(struct cursor *cursor, const struct synchronisation *call) {
  close_uses(cursor, call, 1 << UNTIL_COMPLETE | 1 << UNTIL_OBSERVED);
  hand_over_uses(cursor, call);
  struct notice notice = {call->record, view(cursor, call->rank)->clock, call->rank, .kind = NOTICE_COMPLETE};
  for (size_t i = 0; i < call->peers.count; i++) {
    int target = (int)call->peers.items[i];
    epochs_notify(cursor, target, notice);
    epochs_remove(cursor, call->rank, epochs_find(cursor, call->rank, OPENED_BY_START, call->window, target));
  }
}

static void end_exposure_epoch(struct cursor *cursor, const struct synchronisation *call) {
  for (size_t i = 0; i < call->peers.count; i++) {
    const struct notice *notice =
        epochs_find_notice(cursor, call->rank, NOTICE_COMPLETE, call->window, (int)call->peers.items[i]);
    assert(notice);
    order_learn(cursor, call->rank, notice->clock);
    epochs_remove_notice(cursor, call->rank, notice);
  }
  close_uses(cursor, call, 1 << UNTIL_WIN_WAIT | 1 << UNTIL_EPOCH_ENDS);
  epochs_remove(cursor, call->rank, epochs_find(cursor, call->rank, OPENED_BY_POST, call->window, call->rank));
}

void completion_of(struct cursor *cursor, struct synchronisation call) {
  bool opens = epoch_action_locks(call.action) || call.action == EPOCH_BEGIN;
  if (opens && mirrors_are_in(cursor, call.rank, call.window)) learn_from_grants(cursor, &call);
  switch (call.action) {
  case EPOCH_LOCK_SHARED:
  case EPOCH_LOCK_EXCLUSIVE: learn_from_own_lock(cursor, &call); return; // another's lock may not be held yet
  case EPOCH_BEGIN: return;
  case EPOCH_FLUSH: flush(cursor, &call); return;
  case EPOCH_UNLOCK: unlock(cursor, &call); return;
  case EPOCH_COMPLETE: end_access_epoch(cursor, &call); return;
  case EPOCH_WAIT: end_exposure_epoch(cursor, &call); return;
  case EPOCH_POST: break; // it has no request
  }
  UNREACHABLE();
}
