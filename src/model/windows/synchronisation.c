#include "model/windows/synchronisation.h"

#include "model/order/open_uses.h"
#include "model/order/order.h"
#include "model/state/groups.h"
#include "model/windows/epochs.h"
#include "model/windows/grants.h"
#include "model/windows/local.h"
#include "model/windows/mirrors.h"
#include "model/windows/races.h"

static void use_window(struct cursor *cursor, struct effect call, int target, enum use_mode mode) {
  struct use use = use_by(cursor, call.rank, call.record);
  use.window = window_of(cursor, call.record);
  use.space = SPACE_EPOCHS;
  use.object = (uint32_t)target;
  use.mode = mode;
  use.promises = epoch_head(cursor, call.record)->promises;
  uint32_t id = uses_intern(cursor, use, (struct range_list){&(struct range){0, 1}, 1});
  races_check(cursor, (struct traced_use){id, call.event}, view(cursor, call.rank)->clock);
  open_uses_add(cursor, call.rank, (struct open_use){id, .peer = target, UNTIL_EPOCH_ENDS, .event = call.event});
}

static void open_epoch(struct cursor *cursor, struct effect call, enum epoch_opening opening, int target,
                       uint32_t clock) {
  epochs_add(cursor, call.rank,
             (struct epoch){call.record, clock, target, opening, .event = call.event, .number = call.number});
}

static void lock(struct cursor *cursor, struct effect call, struct word_list targets, enum use_mode mode) {
  for (size_t i = 0; i < targets.count; i++) {
    use_window(cursor, call, (int)targets.items[i], mode);
    open_epoch(cursor, call, OPENED_BY_LOCK, (int)targets.items[i], 0);
  }
}

static void post(struct cursor *cursor, struct effect call, struct word_list origins, bool no_check) {
  use_window(cursor, call, call.rank, USE_EXPOSURE);
  open_epoch(cursor, call, OPENED_BY_POST, call.rank, 0);
  if (no_check) order_renew(cursor, call.rank, (struct fact){.kind = FACT_EXPOSED, .record = call.record});
  struct notice notice = {call.record, view(cursor, call.rank)->clock, call.rank, NOTICE_POST, .event = call.event};
  for (size_t i = 0; i < origins.count; i++) epochs_notify(cursor, (int)origins.items[i], notice);
}

static void start(struct cursor *cursor, struct effect call, struct word_list targets, bool no_check) {
  uint32_t clock = no_check ? view(cursor, call.rank)->clock : 0;
  for (size_t i = 0; i < targets.count; i++) open_epoch(cursor, call, OPENED_BY_START, (int)targets.items[i], clock);
}

void synchronisation_post(struct cursor *cursor, struct effect call) {
  const struct epoch_head *head = epoch_head(cursor, call.record);
  struct word_list peers = epoch_peers(cursor, call.record);
  if (head->slot != NO_SLOT) state_post(cursor, call, REQUEST_SYNCHRONISATION, head->slot);
  mirrors_sync(cursor, call.rank);
  if (head->action != EPOCH_FLUSH) local_synchronise(cursor, call, head->promises & PROMISE_NO_STORE);
  switch ((enum epoch_action)head->action) {
  case EPOCH_LOCK_SHARED: lock(cursor, call, peers, USE_SHARED_LOCK); return;
  case EPOCH_LOCK_EXCLUSIVE: lock(cursor, call, peers, USE_EXCLUSIVE_LOCK); return;
  case EPOCH_POST: post(cursor, call, peers, head->promises & PROMISE_NO_CHECK); return;
  case EPOCH_BEGIN: start(cursor, call, peers, head->promises & PROMISE_NO_CHECK); return;
  case EPOCH_FLUSH:
  case EPOCH_UNLOCK:
  case EPOCH_COMPLETE:
  case EPOCH_WAIT: return; // these act as they return (completion.h)
  }
  UNREACHABLE();
}

// MPI_Win_wait and MPI_Win_complete name no ranks: they have those of the post or start that opened their epoch. A
// rank has at most one of each on a window, and all entries of a start share its record. A start with an empty group
// has no entry, and then the call's own empty list is right.
struct synchronisation synchronisation_of(const struct cursor *cursor, int rank, const struct request *request) {
  assert(request->kind == REQUEST_SYNCHRONISATION);
  const struct epoch_head *head = epoch_head(cursor, request->record);
  uint32_t naming_peers = request->record;
  array_each(epoch, &view(cursor, rank)->epochs) {
    bool closes = (head->action == EPOCH_WAIT && epoch->opening == OPENED_BY_POST) ||
                  (head->action == EPOCH_COMPLETE && epoch->opening == OPENED_BY_START);
    if (closes && window_of(cursor, epoch->record) == head->window) naming_peers = epoch->record;
  }
  return (struct synchronisation){rank, request->record, head->window, head->action, epoch_peers(cursor, naming_peers)};
}

bool synchronisation_concerns(const struct synchronisation *call, int peer) {
  for (size_t i = 0; i < call->peers.count; i++)
    if (call->peers.items[i] == (uint32_t)peer) return true;
  return false;
}

enum awaits { AWAITS_GRANTS, AWAITS_GRANTS_AND_ACCESSES, AWAITS_ORIGINS };

static enum awaits awaits_of(const struct synchronisation *call) {
  switch (call->action) {
  case EPOCH_LOCK_SHARED:
  case EPOCH_LOCK_EXCLUSIVE:
  case EPOCH_BEGIN: return AWAITS_GRANTS;
  case EPOCH_FLUSH:
  case EPOCH_UNLOCK:
  case EPOCH_COMPLETE: return AWAITS_GRANTS_AND_ACCESSES;
  case EPOCH_WAIT: return AWAITS_ORIGINS;
  case EPOCH_POST: break; // it has no request
  }
  UNREACHABLE();
}

static bool awaits_origin(const struct cursor *cursor, const struct synchronisation *call, uint32_t origin) {
  return awaits_of(call) == AWAITS_ORIGINS &&
         !epochs_find_notice(cursor, call->rank, NOTICE_COMPLETE, call->window, (int)origin);
}

static bool awaits_access(const struct cursor *cursor, const struct synchronisation *call,
                          const struct access *access) {
  return awaits_of(call) == AWAITS_GRANTS_AND_ACCESSES && window_of(cursor, access->record) == call->window &&
         synchronisation_concerns(call, access->target);
}

// A rank may go on before it has another's lock, but not before it has its own, or any epoch on shared memory: its
// loads and stores can't be put off.
static enum readiness grant_readiness(const struct cursor *cursor, const struct synchronisation *call,
                                      const struct epoch *epoch) {
  if (epoch->granted || epoch->opening == OPENED_BY_POST || awaits_of(call) == AWAITS_ORIGINS ||
      window_of(cursor, epoch->record) != call->window || !synchronisation_concerns(call, epoch->target))
    return READY;
  bool is_own_lock = epoch->opening == OPENED_BY_LOCK && epoch->target == call->rank;
  bool may_load = is_own_lock || mirrors_are_in(cursor, call->rank, call->window);
  return awaits_of(call) == AWAITS_GRANTS && !may_load ? cursor->model->options.leeway : BLOCKED;
}

enum readiness synchronisation_readiness(const struct cursor *cursor, struct synchronisation call) {
  for (size_t i = 0; i < call.peers.count; i++)
    if (awaits_origin(cursor, &call, call.peers.items[i])) return BLOCKED;
  array_each(access, &view(cursor, call.rank)->accesses) {
    if (awaits_access(cursor, &call, access)) return BLOCKED;
  }
  enum readiness readiness = READY;
  array_each(epoch, &view(cursor, call.rank)->epochs) {
    readiness = readiness_of_both(readiness, grant_readiness(cursor, &call, epoch));
  }
  return readiness;
}

// Any one of the groups that block it will do, and one that is in the set already costs nothing.
static void consider(const struct closure *closure, uint32_t group, uint32_t *chosen) {
  if (*chosen == UINT32_MAX || closure_has(closure, group)) *chosen = group;
}

void synchronisation_needs(const struct cursor *cursor, struct synchronisation call, struct closure *closure) {
  const struct rank_state *state = view(cursor, call.rank);
  uint32_t chosen = UINT32_MAX;
  for (size_t i = 0; i < call.peers.count; i++)
    if (awaits_origin(cursor, &call, call.peers.items[i]))
      consider(closure, call_group((int)call.peers.items[i]), &chosen);
  for (size_t i = 0; i < state->epochs.count; i++)
    if (grant_readiness(cursor, &call, &state->epochs.items[i]) == BLOCKED)
      consider(closure, epoch_group(cursor, call.rank, i), &chosen);
  for (size_t i = 0; i < state->accesses.count; i++)
    if (awaits_access(cursor, &call, &state->accesses.items[i]))
      consider(closure, access_group(cursor, call.rank, i), &chosen);
  assert(chosen != UINT32_MAX);
  need(closure, chosen);
}

const char *synchronisation_partners(struct cursor *cursor, struct synchronisation call, words *ranks) {
  const char *purpose = NULL;
  for (const uint32_t *peer = call.peers.items; peer < call.peers.items + call.peers.count; peer++) {
    if (awaits_of(&call) != AWAITS_ORIGINS) {
      const char *own = grants_partners(cursor, call.rank, call.window, (int)*peer, ranks);
      if (own) purpose = own;
    } else if (awaits_origin(cursor, &call, *peer)) {
      array_push(ranks, *peer);
      purpose = "to complete";
    }
  }
  return purpose;
}
