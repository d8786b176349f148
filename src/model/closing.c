#include "model/closing.h"

#include "model/epochs.h"
#include "model/order.h"
#include "model/uses.h"

struct closing {
  uint64_t window;
  enum epoch_action action;
  struct word_list peers;
};

// MPI_Win_wait has the peers of its post, and MPI_Win_complete those of its start.
static struct closing closing_of(const struct model *model, int rank, const struct entry *request) {
  const struct epoch_head *head = epoch_head(model, request);
  uint32_t record = request->record;
  array_each(epoch, view(model, rank, EPOCHS)) {
    bool opens = head->action == (epoch->kind == IN_EXPOSURE ? EPOCH_WAIT : EPOCH_COMPLETE) && epoch->kind >= IN_START;
    if (opens && window_of(model, epoch) == head->window) record = epoch->record;
  }
  return (struct closing){head->window, head->action, record_words(model->store, record, 1)};
}

static bool has_peer(struct closing closing, uint32_t rank) {
  for (size_t i = 0; i < closing.peers.count; i++)
    if (closing.peers.items[i] == rank) return true;
  return false;
}

static bool opens_epoch(struct closing closing) {
  return closing.action == EPOCH_LOCK_SHARED || closing.action == EPOCH_LOCK_EXCLUSIVE || closing.action == EPOCH_BEGIN;
}

static bool awaits_grant(const struct model *model, struct closing closing, const struct entry *epoch) {
  return (epoch->kind == IN_LOCK || epoch->kind == IN_START) && !(epoch->flags & COMPLETE) &&
         window_of(model, epoch) == closing.window && has_peer(closing, epoch->peer);
}

static bool awaits_access(const struct model *model, struct closing closing, const struct entry *access) {
  return !opens_epoch(closing) && window_of(model, access) == closing.window && has_peer(closing, access->peer);
}

static bool awaits_origin(const struct model *model, int rank, struct closing closing, uint32_t origin) {
  return !epochs_find(model, rank, NOTICES, NOTICE_COMPLETE, closing.window, (int)origin);
}

// A rank may go on before it has another's lock, but not before it has its own: its loads and stores can't be put off.
static enum readiness grant_readiness(const struct model *model, int rank, struct closing closing,
                                      const struct entry *epoch) {
  if (!awaits_grant(model, closing, epoch)) return READY;
  return opens_epoch(closing) && (epoch->kind == IN_START || epoch->peer != rank) ? model->options.leeway : BLOCKED;
}

enum readiness closing_readiness(const struct model *model, int rank, const struct entry *request) {
  struct closing closing = closing_of(model, rank, request);
  enum readiness least = READY;
  if (closing.action == EPOCH_WAIT) {
    for (size_t i = 0; i < closing.peers.count; i++)
      if (awaits_origin(model, rank, closing, closing.peers.items[i])) return BLOCKED;
    return READY;
  }
  array_each(access, view(model, rank, ACCESSES)) {
    if (awaits_access(model, closing, access)) return BLOCKED;
  }
  array_each(epoch, view(model, rank, EPOCHS)) {
    enum readiness own = grant_readiness(model, rank, closing, epoch);
    if (own < least) least = own;
  }
  return least;
}

// Any one of the groups that block it will do, and one that is in the set already costs nothing.
static void consider(const struct closure *closure, uint32_t group, uint32_t *chosen) {
  if (*chosen == UINT32_MAX || closure_has(closure, group)) *chosen = group;
}

void closing_need_completion(const struct model *model, int rank, const struct entry *request,
                             struct closure *closure) {
  struct closing closing = closing_of(model, rank, request);
  const entries *accesses = view(model, rank, ACCESSES), *epochs = view(model, rank, EPOCHS);
  uint32_t chosen = UINT32_MAX;
  if (closing.action == EPOCH_WAIT) {
    for (size_t i = 0; i < closing.peers.count; i++)
      if (awaits_origin(model, rank, closing, closing.peers.items[i]))
        consider(closure, closing.peers.items[i], &chosen);
  } else {
    for (size_t i = 0; i < epochs->count; i++)
      if (grant_readiness(model, rank, closing, &epochs->items[i]) == BLOCKED)
        consider(closure, epoch_group(model, rank, i), &chosen);
    for (size_t i = 0; i < accesses->count; i++)
      if (awaits_access(model, closing, &accesses->items[i])) consider(closure, access_group(model, rank, i), &chosen);
  }
  if (chosen != UINT32_MAX) need(closure, chosen);
}

const char *closing_partners(struct model *model, int rank, const struct entry *request, words *ranks) {
  struct closing closing = closing_of(model, rank, request);
  const char *purpose = NULL;
  for (const uint32_t *peer = closing.peers.items; peer < closing.peers.items + closing.peers.count; peer++) {
    if (closing.action != EPOCH_WAIT) {
      const char *own = epochs_opening_partners(model, rank, closing.window, (int)*peer, ranks);
      if (own) purpose = own;
    } else if (awaits_origin(model, rank, closing, *peer)) {
      array_push(ranks, *peer);
      purpose = "to complete";
    }
  }
  return purpose;
}

// A sight may be of a use of another window over the same memory, so it goes by its access.
static bool is_in(const struct model *model, struct closing closing, const struct entry *open) {
  uint64_t window =
      open->result ? *(const uint64_t *)record_head(model->store, open->result) : use_of(model, open->record)->window;
  return window == closing.window &&
         (open->kind == OPEN_EPOCH && closing.action == EPOCH_WAIT ? use_of(model, open->record)->mode == USE_EXPOSURE
                                                                   : has_peer(closing, open->peer));
}

// `kinds` has a bit for each enum open_kind.
static void close_uses(struct model *model, int rank, struct closing closing, unsigned kinds) {
  entries *uses = edit(model, rank, OPEN_USES);
  array_each(open, uses) {
    if (kinds >> open->kind & 1 && is_in(model, closing, open)) uses_close(model, rank, open);
  }
  entries_sweep(uses);
}

static void learn_from_locks(struct model *model, int rank, struct closing closing, bool only_own) {
  array_each(lock, view(model, rank, EPOCHS)) {
    if (lock->kind == IN_LOCK && window_of(model, lock) == closing.window && has_peer(closing, lock->peer) &&
        (!only_own || lock->peer == rank))
      order_learn(model, rank, lock->clock);
  }
}

// The notice keeps the lowest of its records, which only name the window, so that it doesn't depend on their order.
static void leave_clock(struct model *model, const struct entry *lock, unsigned kind, uint32_t clock) {
  struct entry *notice = epochs_find(model, lock->peer, NOTICES, kind, window_of(model, lock), lock->peer);
  if (!notice) {
    epochs_notify(model, lock->peer, (struct entry){lock->record, .clock = clock, .kind = kind, .peer = lock->peer});
    return;
  }
  change(model, lock->peer);
  notice->clock = order_join(model, notice->clock, clock);
  if (lock->record < notice->record) notice->record = lock->record;
}

static void unlock(struct model *model, int rank, struct closing closing) {
  close_uses(model, rank, closing, 1 << OPEN_EPOCH);
  for (size_t i = 0; i < closing.peers.count; i++) {
    struct entry *lock = epochs_find(model, rank, EPOCHS, IN_LOCK, closing.window, (int)closing.peers.items[i]);
    if (!lock) continue;
    leave_clock(model, lock, NOTICE_UNLOCK, model->rank[rank].clock);
    if (epoch_head(model, lock)->action == EPOCH_LOCK_EXCLUSIVE)
      leave_clock(model, lock, NOTICE_EXCLUSIVE_UNLOCK, model->rank[rank].clock);
    lock->record = 0;
  }
  entries_sweep(edit(model, rank, EPOCHS));
}

// The accesses are complete at their targets only when those have waited.
static void complete(struct model *model, int rank, const struct entry *request, struct closing closing) {
  close_uses(model, rank, closing, 1 << OPEN_LOCAL | 1 << OPEN_SIGHT);
  entries handed = {0}, *uses = edit(model, rank, OPEN_USES);
  array_each(open, uses) {
    if (open->kind != OPEN_REMOTE || !is_in(model, closing, open)) continue;
    array_push(&handed, *open);
    open->record = 0;
  }
  entries_sweep(uses);
  array_each(open, &handed) {
    uses_open(
        model, open->peer,
        (struct entry){open->record, .clock = open->clock, .kind = OPEN_HANDED, .peer = rank, .event = open->event});
  }
  free(handed.items);
  array_each(start, edit(model, rank, EPOCHS)) {
    if (start->kind != IN_START || window_of(model, start) != closing.window) continue;
    epochs_notify(
        model, start->peer,
        (struct entry){request->record, .clock = model->rank[rank].clock, .kind = NOTICE_COMPLETE, .peer = rank});
    start->record = 0;
  }
  entries_sweep(edit(model, rank, EPOCHS));
}

static void end_exposure(struct model *model, int rank, struct closing closing) {
  for (size_t i = 0; i < closing.peers.count; i++) {
    struct entry *notice =
        epochs_find(model, rank, NOTICES, NOTICE_COMPLETE, closing.window, (int)closing.peers.items[i]);
    order_learn(model, rank, notice->clock);
    notice->record = 0;
  }
  entries_sweep(edit(model, rank, NOTICES));
  close_uses(model, rank, closing, 1 << OPEN_HANDED | 1 << OPEN_EPOCH);
  struct entry *exposure = epochs_find(model, rank, EPOCHS, IN_EXPOSURE, closing.window, rank);
  if (exposure) exposure->record = 0;
  entries_sweep(edit(model, rank, EPOCHS));
}

void closing_retire(struct model *model, int rank, const struct entry *request) {
  struct closing closing = closing_of(model, rank, request);
  if (closing.action == EPOCH_WAIT) {
    end_exposure(model, rank, closing);
  } else if (closing.action == EPOCH_COMPLETE) {
    complete(model, rank, request, closing);
  } else if (opens_epoch(closing)) {
    learn_from_locks(model, rank, closing, true);
  } else {
    learn_from_locks(model, rank, closing, false);
    close_uses(model, rank, closing, 1 << OPEN_REMOTE | 1 << OPEN_LOCAL | 1 << OPEN_SIGHT);
    if (closing.action == EPOCH_UNLOCK) unlock(model, rank, closing);
  }
}
