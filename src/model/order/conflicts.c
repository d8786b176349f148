#include "model/order/conflicts.h"

#include "model/order/nearby.h"
#include "model/order/order.h"

// A bit for each mode that doesn't go with this one.
static unsigned modes_against(enum use_mode mode) {
  const unsigned reads = 1 << USE_READ | 1 << USE_ATOMIC_READ, writes = 1 << USE_WRITE | 1 << USE_ATOMIC_UPDATE;
  switch (mode) {
  case USE_READ: return writes | 1 << USE_CREATE | 1 << USE_FILL | 1 << USE_UNCERTAIN;
  case USE_WRITE: return reads | writes | 1 << USE_CREATE | 1 << USE_LOOK | 1 << USE_FILL;
  case USE_ATOMIC_READ: return writes;
  case USE_ATOMIC_UPDATE: return reads | writes;
  case USE_SHARED_LOCK: return 1 << USE_EXCLUSIVE_LOCK | 1 << USE_EXPOSURE;
  case USE_EXCLUSIVE_LOCK: return 1 << USE_SHARED_LOCK | 1 << USE_EXCLUSIVE_LOCK | 1 << USE_EXPOSURE;
  case USE_EXPOSURE: return 1 << USE_SHARED_LOCK | 1 << USE_EXCLUSIVE_LOCK;
  case USE_CREATE: return 1 << USE_READ | 1 << USE_WRITE | 1 << USE_CREATE | 1 << USE_LOOK;
  case USE_LOOK: return 1 << USE_WRITE | 1 << USE_CREATE;
  case USE_FILL: return 1 << USE_READ | 1 << USE_WRITE;
  case USE_UNCERTAIN: return 1 << USE_READ;
  }
  UNREACHABLE();
}

static bool modes_conflict(enum use_mode one, enum use_mode other) {
  bool conflict = modes_against(one) >> other & 1;
  assert(conflict == (modes_against(other) >> one & 1));
  return conflict;
}

size_t conflicts_first_open(const struct cursor *cursor, int rank, uint32_t use) {
  return array_first_from(&view(cursor, rank)->open_uses, use, use);
}

// Whether the rank has the use open, or has ended it without the clock's knowledge. Then sets its event.
static bool is_unended_at(const struct cursor *cursor, int rank, uint32_t clock, struct traced_use *traced) {
  const struct rank_state *state = view(cursor, rank);
  for (size_t i = conflicts_first_open(cursor, rank, traced->use); i < state->open_uses.count; i++) {
    const struct open_use *open = &state->open_uses.items[i];
    if (open->use != traced->use) break;
    traced->event = open->event;
    if (open->until != UNTIL_OBSERVED && open->until != UNTIL_FORGOTTEN) return true;
  }
  size_t known = order_known(cursor, clock, rank);
  if (known == state->facts.count) return false;
  size_t last = order_last(cursor, rank, (struct fact){.kind = FACT_USE, .use = traced->use});
  if (last != NONE) traced->event = state->facts.items[last].event;
  return last != NONE && last >= known;
}

// Who has read what a write wrote comes after it, although its origin may not know yet that it is over. That holds for
// the bytes that were read: the others of one write may land in any order.
static uint32_t without_observed(struct cursor *cursor, uint32_t use, uint32_t clock) {
  struct fact wanted = {.kind = FACT_OBSERVED, .use = use};
  for (int rank = 0; rank < cursor->size && use; rank++) {
    size_t known = order_known(cursor, clock, rank);
    for (size_t at = 0; use && at < known && (at = order_next(cursor, rank, wanted, at)) < known; at++) {
      uint32_t observer = view(cursor, rank)->facts.items[at].observer;
      use = observer ? uses_without(cursor, use, observer) : 0;
    }
  }
  return use;
}

// Only its origin ends a use, or the target to which MPI_Win_complete has handed it. In a mirror that may be any rank.
static struct traced_use unended(const struct cursor *cursor, uint32_t id, uint32_t clock) {
  const struct use *use = use_of(cursor, id);
  struct traced_use traced = {.use = id};
  if (is_unended_at(cursor, use->origin, clock, &traced)) return traced;
  if (use->space != SPACE_MEMORY) return (struct traced_use){0};
  bool is_anywhere = cursor->features & HAS_MIRRORS && use->role == ROLE_CALL;
  for (int rank = is_anywhere ? 0 : (int)use->object; rank < (is_anywhere ? cursor->size : (int)use->object + 1);
       rank++)
    if (is_unended_at(cursor, rank, clock, &traced)) return traced;
  return (struct traced_use){0};
}

struct traced_use conflicts_concurrent(struct cursor *cursor, uint32_t use, uint32_t clock) {
  struct traced_use traced = unended(cursor, use, clock);
  if (cursor->features & HAS_OBSERVATIONS) traced.use = without_observed(cursor, traced.use, clock);
  return traced;
}

// Who has found a name there could have been the one to create it, so its removal doesn't come after the creation.
conflict_list conflicts_find(struct cursor *cursor, struct traced_use later, uint32_t clock) {
  const struct use *use = use_of(cursor, later.use);
  struct word_list nearby = nearby_find(cursor, use, clock, false);
  conflict_list found = {0};
  bool is_removal = use->space == SPACE_FOLDER && use->mode == USE_WRITE;
  for (size_t i = 0; i < nearby.count; i++) {
    if (!modes_conflict(use->mode, use_of(cursor, nearby.items[i])->mode)) continue;
    struct conflict conflict = {later, .earlier = is_removal ? unended(cursor, nearby.items[i], clock)
                                                             : conflicts_concurrent(cursor, nearby.items[i], clock)};
    if (conflict.earlier.use && uses_overlap(cursor, use, use_of(cursor, conflict.earlier.use), &conflict.overlap))
      array_push(&found, conflict);
  }
  return found;
}

void conflicts_drop_repeats(struct cursor *cursor) {
  for (int rank = 0; rank < cursor->size; rank++) {
    const fact_list *facts = &view(cursor, rank)->facts;
    for (size_t i = 0; i + 1 < facts->count; i++)
      if (facts->items[i].kind == FACT_USE && order_last(cursor, rank, facts->items[i]) != i)
        order_drop(cursor, rank, i);
  }
}
