#include "model/epochs.h"

#include "findings/wording.h"
#include "model/accesses.h"
#include "model/collectives.h"
#include "model/conflicts.h"
#include "model/lessons.h"
#include "model/order.h"
#include "model/regions.h"

struct entry *epochs_find(const struct model *model, int rank, enum list list, unsigned kind, uint64_t window,
                          int peer) {
  array_each(entry, view(model, rank, list)) {
    if (entry->kind == kind && entry->peer == peer && entry->record && window_of(model, entry) == window) return entry;
  }
  return NULL;
}

struct entry *epochs_towards(const struct model *model, int rank, uint64_t window, int target) {
  struct entry *lock = epochs_find(model, rank, EPOCHS, IN_LOCK, window, target);
  return lock ? lock : epochs_find(model, rank, EPOCHS, IN_START, window, target);
}

static bool comes_after(const struct model *model, const struct entry *left, const struct entry *right) {
  if (left->kind != right->kind) return left->kind > right->kind;
  if (window_of(model, left) != window_of(model, right)) return window_of(model, left) > window_of(model, right);
  return left->peer > right->peer;
}

static void insert_sorted(struct model *model, entries *list, struct entry entry) {
  size_t at = list->count;
  while (at && comes_after(model, &list->items[at - 1], &entry)) at--;
  entries_insert(list, at, entry);
}

void epochs_notify(struct model *model, int rank, struct entry notice) {
  insert_sorted(model, edit(model, rank, NOTICES), notice);
}

static void enter(struct model *model, int rank, struct entry epoch, unsigned kind, int peer) {
  epoch.kind = kind;
  epoch.peer = peer;
  insert_sorted(model, edit(model, rank, EPOCHS), epoch);
}

static void open_use(struct model *model, int rank, const struct entry *epoch, int target, enum use_mode mode) {
  const struct epoch_head *head = epoch_head(model, epoch);
  struct use use = {.window = head->window,
                    .site = record_site(model->store, epoch->record),
                    .stack = record_stack(model->store, epoch->record),
                    .target = target,
                    .origin = rank,
                    .mode = mode,
                    .promises = (uint8_t)head->promises};
  uint32_t id = uses_intern(model, use, (struct range_list){0});
  uses_check(model, id, model->rank[rank].clock, epoch->event);
  uses_open(model, rank, (struct entry){id, .kind = OPEN_EPOCH, .peer = target, .event = epoch->event});
}

static void post(struct model *model, int rank, struct entry epoch, struct word_list origins) {
  open_use(model, rank, &epoch, rank, USE_EXPOSURE);
  enter(model, rank, epoch, IN_EXPOSURE, rank);
  if (epoch_head(model, &epoch)->promises & PROMISE_NO_CHECK)
    order_renew(model, rank, (struct entry){epoch.record, .kind = FACT_EXPOSED});
  for (size_t i = 0; i < origins.count; i++)
    epochs_notify(model, (int)origins.items[i],
                  (struct entry){epoch.record, .clock = model->rank[rank].clock, .kind = NOTICE_POST, .peer = rank,
                                 .event = epoch.event});
}

void epochs_apply(struct model *model, int rank, struct entry epoch) {
  const struct epoch_head *head = epoch_head(model, &epoch);
  struct word_list peers = record_words(model->store, epoch.record, 1);
  if (head->slot != NO_SLOT)
    array_push(edit(model, rank, REQUESTS),
               {epoch.record, .slot = head->slot, .kind = REQUEST_EPOCH, .event = epoch.event});
  if (head->action != EPOCH_FLUSH) regions_synchronise(model, rank, &epoch, head->promises & PROMISE_NO_STORE);
  if (head->action == EPOCH_POST) post(model, rank, epoch, peers);
  if (head->action == EPOCH_BEGIN && head->promises & PROMISE_NO_CHECK) epoch.clock = model->rank[rank].clock;
  for (size_t i = 0; i < peers.count; i++) {
    int peer = (int)peers.items[i];
    if (head->action == EPOCH_BEGIN) enter(model, rank, epoch, IN_START, peer);
    if (head->action != EPOCH_LOCK_SHARED && head->action != EPOCH_LOCK_EXCLUSIVE) continue;
    open_use(model, rank, &epoch, peer, head->action == EPOCH_LOCK_SHARED ? USE_SHARED_LOCK : USE_EXCLUSIVE_LOCK);
    enter(model, rank, epoch, IN_LOCK, peer);
  }
}

void epochs_close_fence(struct model *model, int rank, const struct entry *join, uint32_t clock) {
  const struct join_head *head = join_head(model, join);
  if (!(head->flags & (JOIN_OPENS_EPOCH | JOIN_WAITS_FOR_ALL))) return;
  struct entry *former = epochs_find(model, rank, EPOCHS, IN_FENCE, head->context, rank);
  if (former) {
    former->record = 0;
    entries_sweep(edit(model, rank, EPOCHS));
  }
  if (head->flags & JOIN_OPENS_EPOCH)
    enter(model, rank, (struct entry){join->record, .clock = clock, .flags = COMPLETE, .event = join->event}, IN_FENCE,
          rank);
}

static const struct entry *open_join(const struct model *model, int rank, uint64_t window, unsigned flag) {
  array_each(join, view(model, rank, JOINS)) {
    if (window_of(model, join) == window && join_head(model, join)->flags & flag) return join;
  }
  return NULL;
}

bool epochs_is_closing_fence(const struct model *model, int rank, uint64_t window) {
  array_each(epoch, view(model, rank, EPOCHS)) {
    if (epoch->kind != IN_FENCE && window_of(model, epoch) == window) return false;
  }
  array_each(request, view(model, rank, REQUESTS)) {
    if (request->kind == REQUEST_EPOCH && window_of(model, request) == window &&
        epoch_head(model, request)->action == EPOCH_FLUSH)
      return true;
  }
  return open_join(model, rank, window, JOIN_WAITS_FOR_ALL);
}

bool epochs_are_open(const struct model *model, int rank, const struct access_head *access, uint32_t *clock) {
  bool fenced = access->epoch == EPOCH_FENCE;
  const struct entry *epoch = fenced ? epochs_find(model, rank, EPOCHS, IN_FENCE, access->window, rank)
                                     : epochs_towards(model, rank, access->window, access->target);
  *clock = epoch ? epoch->clock : 0;
  return fenced ? !open_join(model, rank, access->window, JOIN_OPENS_EPOCH) : !epoch || epoch->flags & COMPLETE;
}

void epochs_need_opening(const struct model *model, int rank, const struct access_head *access,
                         struct closure *closure) {
  const struct entry *epoch = epochs_towards(model, rank, access->window, access->target);
  if (epoch && !(epoch->flags & COMPLETE))
    need(closure, epoch_group(model, rank, (size_t)(epoch - view(model, rank, EPOCHS)->items)));
  for (int other = 0; open_join(model, rank, access->window, JOIN_OPENS_EPOCH) && other < model->size; other++)
    need_rank(model, other, closure);
}

static bool is_exclusive(const struct model *model, const struct entry *lock) {
  return epoch_head(model, lock)->action == EPOCH_LOCK_EXCLUSIVE;
}

// The other rank's lock that can't be held together with this one, or NULL.
static const struct entry *rival_lock(const struct model *model, int other, const struct entry *lock) {
  const struct entry *rival = epochs_find(model, other, EPOCHS, IN_LOCK, window_of(model, lock), lock->peer);
  return rival && rival != lock && (is_exclusive(model, lock) || is_exclusive(model, rival)) ? rival : NULL;
}

static bool holds_against(const struct model *model, int other, const struct entry *lock) {
  const struct entry *rival = rival_lock(model, other, lock);
  return rival && rival->flags & COMPLETE;
}

const char *epochs_opening_partners(struct model *model, int rank, uint64_t window, int target, words *ranks) {
  const struct entry *epoch = epochs_towards(model, rank, window, target),
                     *fence = open_join(model, rank, window, JOIN_OPENS_EPOCH);
  if (!epoch && fence) {
    const member_list *members = collectives_gather(model, rank, fence);
    array_each(member, members) {
      if (!member->join) array_push(ranks, (uint32_t)member->rank);
    }
    return "to join";
  }
  if (!epoch || epoch->flags & COMPLETE) return NULL;
  if (epoch->kind == IN_START) {
    array_push(ranks, (uint32_t)target);
    return "to post";
  }
  for (int other = 0; other < model->size; other++)
    if (holds_against(model, other, epoch)) array_push(ranks, (uint32_t)other);
  return "to unlock";
}

void epochs_check_write(struct model *model, int rank, const struct entry *access) {
  const struct access_head *head = access_head(model, access);
  bool fenced = head->epoch == EPOCH_FENCE;
  const struct entry *epoch =
      epochs_find(model, head->target, EPOCHS, fenced ? IN_FENCE : IN_EXPOSURE, head->window, head->target);
  if (!epoch || head->epoch == EPOCH_LOCK ||
      !(fenced ? join_head(model, epoch)->flags & JOIN_NO_PUT : epoch_head(model, epoch)->promises & PROMISE_NO_PUT))
    return;
  struct finding *finding = conflicts_admit(model, FINDING_RMA_PROMISE, entry_location(model, rank, access, "writes"),
                                            entry_location(model, head->target, epoch, "asserts MPI_MODE_NOPUT"));
  if (!finding) return;
  finding->message = alloc_format(
      "Rank %d's %s writes to the window of rank %d, which has opened the epoch with MPI_MODE_NOPUT.", rank,
      wording_function(model->store, record_site(model->store, access->record), "access"), head->target);
}

bool epochs_grantable(const struct model *model, int rank, size_t index) {
  const struct entry *epoch = &view(model, rank, EPOCHS)->items[index];
  if (epoch->flags & COMPLETE || epoch->kind == IN_EXPOSURE) return false;
  if (epoch->kind == IN_START)
    return epochs_find(model, rank, NOTICES, NOTICE_POST, window_of(model, epoch), epoch->peer);
  for (int other = 0; other < model->size; other++)
    if (holds_against(model, other, epoch)) return false;
  return true;
}

// With MPI_MODE_NOCHECK, the post's clock ends with a fact of its own, which the start must know.
static void check_start(struct model *model, int rank, const struct entry *start, const struct entry *post) {
  bool ours = epoch_head(model, start)->promises & PROMISE_NO_CHECK,
       theirs = epoch_head(model, post)->promises & PROMISE_NO_CHECK;
  if (ours == theirs &&
      (!ours || order_known(model, start->clock, post->peer) >= order_known(model, post->clock, post->peer)))
    return;
  struct finding *finding = conflicts_admit(model, FINDING_RMA_PROMISE, entry_location(model, rank, start, "starts"),
                                            entry_location(model, post->peer, post, "posts"));
  if (!finding) return;
  finding->message = alloc_format(
      ours == theirs ? "Rank %d's MPI_Win_start asserts MPI_MODE_NOCHECK, but can come before rank %d's MPI_Win_post."
                     : "Only one of rank %d's MPI_Win_start and rank %d's MPI_Win_post asserts MPI_MODE_NOCHECK.",
      rank, post->peer);
}

static void trace_lock(struct model *model, int rank, const struct entry *lock) {
  struct event event = {EVENT_WINDOW, .rank = rank, .peer = lock->peer, .call = lock->event,
                        .text = alloc_format("gets the lock of rank %d", lock->peer)};
  if (lessons_cover(model, LESSON_CONTENDED, lock->record))
    event.choice = alloc_format("rank %d was next to get the lock of rank %d", rank, lock->peer);
  trace_add(model->observer.trace, event);
}

void epochs_grant(struct model *model, int rank, size_t index) {
  struct entry *epoch = &edit(model, rank, EPOCHS)->items[index];
  uint64_t window = window_of(model, epoch);
  epoch->flags = COMPLETE;
  if (epoch->kind == IN_START) {
    struct entry *post = epochs_find(model, rank, NOTICES, NOTICE_POST, window, epoch->peer);
    check_start(model, rank, epoch, post);
    epoch->clock = post->clock;
    post->record = 0;
    entries_sweep(edit(model, rank, NOTICES));
    return;
  }
  if (model->observer.trace) trace_lock(model, rank, epoch);
  const struct entry *unlock =
      epochs_find(model, epoch->peer, NOTICES, is_exclusive(model, epoch) ? NOTICE_UNLOCK : NOTICE_EXCLUSIVE_UNLOCK,
                  window, epoch->peer);
  epoch->clock = unlock ? unlock->clock : 0;
}

bool epochs_grant_forced(struct model *model, int rank) {
  const entries *epochs = view(model, rank, EPOCHS);
  bool granted = false;
  for (size_t i = 0; i < epochs->count; i++) {
    if (epochs->items[i].flags & COMPLETE || lessons_cover(model, LESSON_CONTENDED, epochs->items[i].record) ||
        !epochs_grantable(model, rank, i))
      continue;
    epochs_grant(model, rank, i);
    granted = true;
  }
  return granted;
}

void epochs_needs(struct model *model, int rank, size_t index, struct closure *closure) {
  const struct entry *epoch = &view(model, rank, EPOCHS)->items[index];
  if (epoch->kind == IN_START) need_rank(model, epoch->peer, closure);
  for (int other = 0; epoch->kind == IN_LOCK && other < model->size; other++) {
    need_rank(model, other, closure);
    const struct entry *rival = rival_lock(model, other, epoch);
    if (rival && !(rival->flags & COMPLETE))
      need(closure, epoch_group(model, other, (size_t)(rival - view(model, other, EPOCHS)->items)));
  }
}

void epochs_collect(struct model *model, int rank) {
  bool dropped = false;
  array_each(notice, view(model, rank, NOTICES)) {
    if (notice->kind < NOTICE_UNLOCK || notice->clock) continue;
    notice->record = 0;
    dropped = true;
  }
  if (dropped) entries_sweep(edit(model, rank, NOTICES));
}
