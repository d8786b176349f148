#include "model/windows/accesses.h"

#include "model/order/nearby.h"
#include "model/order/open_uses.h"
#include "model/state/groups.h"
#include "model/state/lessons.h"
#include "model/state/lookup.h"
#include "model/windows/epochs.h"
#include "model/windows/fences.h"
#include "model/windows/grants.h"
#include "model/windows/local.h"
#include "model/windows/target.h"
#include "protocol/abi.h"

static struct range_list ranges_of(const struct cursor *cursor, uint32_t record, enum access_field field) {
  return range_list(record_bytes(cursor->store, record, field));
}

// 0 if it has no such buffer in a window.
static uint32_t use_of_buffer(struct cursor *cursor, struct effect access, enum access_field field) {
  return local_use_of_buffer(cursor, access, field == ACCESS_RESULTS ? USE_WRITE : USE_READ,
                             ranges_of(cursor, access.record, field));
}

static void open_buffer(struct cursor *cursor, struct effect access, enum access_field field) {
  local_open_buffer(cursor, access,
                    (struct open_use){use_of_buffer(cursor, access, field),
                                      .peer = access_head(cursor, access.record)->target, UNTIL_COMPLETE});
}

static enum use_mode mode_of(const struct access_head *head) {
  switch ((enum access_kind)head->kind) {
  case ACCESS_PUT: return USE_WRITE;
  case ACCESS_GET: return USE_READ;
  case ACCESS_ACCUMULATE:
  case ACCESS_FETCH_ACCUMULATE: return head->operation == (uintptr_t)MPI_NO_OP ? USE_ATOMIC_READ : USE_ATOMIC_UPDATE;
  case ACCESS_SWAP: return USE_ATOMIC_UPDATE;
  }
  UNREACHABLE();
}

static uint32_t use_at_target(struct cursor *cursor, struct effect access) {
  const struct access_head *head = access_head(cursor, access.record);
  struct use use = use_by(cursor, access.rank, access.record);
  use.window = head->window;
  use.object = (uint32_t)head->target;
  use.mode = mode_of(head);
  use.fetches = access_kind_fetches(head->kind);
  use.type = use_is_atomic(&use) ? head->type : 0;
  use.operation = use_is_atomic(&use) && head->kind != ACCESS_SWAP ? head->operation : 0;
  return uses_intern(cursor, use, ranges_of(cursor, access.record, ACCESS_RANGES));
}

void accesses_issue(struct cursor *cursor, struct effect access) {
  const struct access_head *head = access_head(cursor, access.record);
  assert(head->target >= 0 && head->target < cursor->size);
  if (head->slot != NO_SLOT) state_post(cursor, access, REQUEST_ACCESS, head->slot)->peer = head->target;
  open_buffer(cursor, access, ACCESS_LOADS);
  open_buffer(cursor, access, ACCESS_RESULTS);
  struct rank_state *state = change(cursor, access.rank);
  struct epoch *lock = epochs_find(cursor, access.rank, OPENED_BY_LOCK, head->window, head->target);
  if (lock) lock->accessed = true;
  deque_push(&state->accesses, {access.record, use_at_target(cursor, access), state->clock, head->target,
                                .has_request = head->slot != NO_SLOT, .event = access.event, .number = access.number});
}

static bool record_of_access(const struct cursor *cursor, const void *entry, struct lookup_key *key) {
  const struct access *access = entry;
  (void)cursor;
  *key = (struct lookup_key){{access->record}};
  return access->has_request;
}

size_t accesses_find(const struct cursor *cursor, int rank, const struct request *request) {
  assert(request->kind == REQUEST_ACCESS && !request->complete);
  size_t index = lookup_first(cursor, LOOKUP(ACCESSES_BY_RECORD, rank, &view(cursor, rank)->accesses, record_of_access),
                              (struct lookup_key){{request->record}}, 0);
  assert(index != NONE);
  return index;
}

enum readiness accesses_readiness(const struct cursor *cursor, const struct request *request) {
  return access_kind_fetches(access_head(cursor, request->record)->kind) ? BLOCKED : cursor->model->options.leeway;
}

void accesses_detach(struct cursor *cursor, int rank, const struct request *request) {
  size_t index = accesses_find(cursor, rank, request);
  change(cursor, rank)->accesses.items[index].has_request = false;
}

// Its open uses are those of its buffers, its own, and the writes that it has observed.
void accesses_retire(struct cursor *cursor, int rank, const struct request *request) {
  struct effect access = {rank, .record = request->record};
  if (!request->complete) accesses_detach(cursor, rank, request);
  words uses = {0};
  array_push(&uses, use_of_buffer(cursor, access, ACCESS_LOADS));
  if (cursor->features & HAS_MIRRORS) {
    array_each(open, &view(cursor, rank)->open_uses) array_push(&uses, open->use);
  }
  if (access_kind_fetches(access_head(cursor, access.record)->kind)) {
    array_push(&uses, use_of_buffer(cursor, access, ACCESS_RESULTS));
    uint32_t own = use_at_target(cursor, access);
    array_push(&uses, own);
    struct word_list nearby =
        use_is_atomic(use_of(cursor, own)) ? nearby_find(cursor, use_of(cursor, own), 0, false) : (struct word_list){0};
    for (size_t i = 0; i < nearby.count; i++) array_push(&uses, nearby.items[i]);
  }
  words_sort(&uses);
  open_uses_end_with(cursor, rank, (struct word_list){uses.items, uses.count}, access.record);
  free(uses.items);
}

static bool keeps_order(const struct use *earlier, const struct use *later, unsigned unordered) {
  bool wrote = earlier->mode == USE_ATOMIC_UPDATE, writes = later->mode == USE_ATOMIC_UPDATE;
  unsigned orders = (later->fetches && earlier->fetches ? ORDER_RAR : 0) | (later->fetches && wrote ? ORDER_RAW : 0) |
                    (writes && earlier->fetches ? ORDER_WAR : 0) | (writes && wrote ? ORDER_WAW : 0);
  return orders & ~unordered;
}

// Atomic operations of one origin on the same bytes keep their order, unless a hint has given that up.
static bool is_next(const struct cursor *cursor, const struct access *earlier, size_t count,
                    const struct access *access) {
  const struct use *use = use_of(cursor, access->use);
  for (size_t i = count; use_is_atomic(use) && i--;) {
    const struct use *other = use_of(cursor, earlier[i].use);
    if (use_is_atomic(other) && keeps_order(other, use, access_head(cursor, access->record)->unordered) &&
        uses_overlap(cursor, other, use, NULL))
      return false;
  }
  return true;
}

// `earlier` of the rank's accesses are still to take effect before it in the list.
static bool can_take_effect(const struct cursor *cursor, int rank, size_t earlier, const struct access *access) {
  uint32_t clock;
  return grants_are_open(cursor, rank, access_head(cursor, access->record), &clock) &&
         is_next(cursor, view(cursor, rank)->accesses.items, earlier, access);
}

bool accesses_enabled(const struct cursor *cursor, int rank, size_t index) {
  return can_take_effect(cursor, rank, index, &view(cursor, rank)->accesses.items[index]);
}

void accesses_take(struct cursor *cursor, int rank, size_t index) {
  assert(accesses_enabled(cursor, rank, index));
  access_list *accesses = &change(cursor, rank)->accesses;
  target_apply(cursor, rank, &accesses->items[index]);
  deque_remove(accesses, index);
}

bool accesses_take_forced(struct cursor *cursor, int rank) {
  access_list *accesses = &cursor->rank[rank].accesses;
  size_t kept = 0, count = accesses->count;
  array_each(access, accesses) {
    if (goes_on(cursor) && !lessons_cover(cursor, LESSON_CONTENDED, access->record) &&
        !access_head(cursor, access->record)->unordered && can_take_effect(cursor, rank, kept, access)) {
      change(cursor, rank);
      target_apply(cursor, rank, access);
      watch_look(cursor->watch);
    } else {
      accesses->items[kept++] = *access;
    }
  }
  accesses->count = kept;
  return kept < count;
}

// Any rank may still issue an access to the same bytes, unless a fence holds it back until this one is over.
void accesses_needs(const struct cursor *cursor, int rank, size_t index, struct closure *closure) {
  const struct access *access = &view(cursor, rank)->accesses.items[index];
  const struct access_head *head = access_head(cursor, access->record);
  grants_need_opening(cursor, rank, head, closure);
  for (int other = 0; other < cursor->size; other++) {
    if (head->epoch != EPOCH_FENCE || !fences_is_closing(cursor, other, head->window))
      need_rank(cursor, other, closure);
    const access_list *accesses = &view(cursor, other)->accesses;
    for (size_t i = 0; i < (other == rank && !head->unordered ? index : accesses->count); i++)
      if (uses_overlap(cursor, use_of(cursor, access->use), use_of(cursor, accesses->items[i].use), NULL))
        need(closure, access_group(cursor, other, i));
  }
}

void accesses_need_writers(const struct cursor *cursor, int rank, struct closure *closure) {
  for (int origin = 0; origin < cursor->size; origin++) {
    need_rank(cursor, origin, closure);
    const access_list *accesses = &view(cursor, origin)->accesses;
    for (size_t i = 0; i < accesses->count; i++)
      if (accesses->items[i].target == rank || cursor->features & HAS_MIRRORS)
        need(closure, access_group(cursor, origin, i));
  }
}
