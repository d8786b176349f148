#include "model/order/conflicts.h"

#include "model/order/order.h"

struct concurrent_use {
  struct traced_use traced;
  uint64_t first, end; // for a quick look
};

struct conflicts {
  words marks; // by use: `mark` if it is concurrent, and one less if the clock has observed it
  uint32_t mark;
  ARRAY(struct concurrent_use) concurrent;
  uint32_t clock;
  bool in_batch, up_to_date;
  conflict_list found;
};

struct conflicts *conflicts_new(void) {
  return alloc_zeroed(1, sizeof(struct conflicts));
}

void conflicts_free(struct conflicts *conflicts) {
  free(conflicts->marks.items);
  free(conflicts->concurrent.items);
  free(conflicts->found.items);
  free(conflicts);
}

// A bit for each mode that doesn't go with this one. Opening with O_CREAT gives the same result whichever rank comes
// first, so those uses go together.
static unsigned modes_against(enum use_mode mode) {
  const unsigned reads = 1 << USE_READ | 1 << USE_ATOMIC_READ, writes = 1 << USE_WRITE | 1 << USE_ATOMIC_UPDATE;
  switch (mode) {
  case USE_READ: return writes | 1 << USE_CREATE_IF_MISSING;
  case USE_WRITE: return reads | writes | 1 << USE_CREATE_IF_MISSING | 1 << USE_FIND_CREATED;
  case USE_ATOMIC_READ: return writes;
  case USE_ATOMIC_UPDATE: return reads | writes;
  case USE_SHARED_LOCK: return 1 << USE_EXCLUSIVE_LOCK | 1 << USE_EXPOSURE;
  case USE_EXCLUSIVE_LOCK: return 1 << USE_SHARED_LOCK | 1 << USE_EXCLUSIVE_LOCK | 1 << USE_EXPOSURE;
  case USE_EXPOSURE: return 1 << USE_SHARED_LOCK | 1 << USE_EXCLUSIVE_LOCK;
  case USE_CREATE_IF_MISSING: return 1 << USE_READ | 1 << USE_WRITE;
  case USE_FIND_CREATED: return 1 << USE_WRITE;
  }
  UNREACHABLE();
}

static bool modes_conflict(enum use_mode one, enum use_mode other) {
  bool conflict = modes_against(one) >> other & 1;
  assert(conflict == (modes_against(other) >> one & 1));
  return conflict;
}

static void add_concurrent(struct cursor *cursor, struct traced_use traced) {
  struct conflicts *conflicts = cursor->conflicts;
  assert(traced.use < conflicts->marks.count);
  uint32_t *mark = &conflicts->marks.items[traced.use];
  if (*mark == conflicts->mark || *mark == conflicts->mark - 1) return;
  *mark = conflicts->mark;
  const struct use *use = use_of(cursor, traced.use);
  array_push(&conflicts->concurrent, {traced, use->first, use->end});
}

static void clear_marks(struct cursor *cursor) {
  struct conflicts *conflicts = cursor->conflicts;
  if (conflicts->mark >= UINT32_MAX - 2) conflicts->marks.count = conflicts->mark = 0;
  conflicts->mark += 2;
  conflicts->concurrent.count = 0;
  array_extend(&conflicts->marks, cursor->model->uses.strings.count);
}

// Who has read what a write wrote comes after it, although its origin may not know yet that it is over.
static void mark_observed(struct cursor *cursor, uint32_t clock) {
  for (int rank = 0; rank < cursor->size; rank++) {
    const struct fact *facts = view(cursor, rank)->facts.items;
    for (size_t i = order_known(cursor, clock, rank); i--;)
      if (facts[i].kind == FACT_OBSERVED) cursor->conflicts->marks.items[facts[i].use] = cursor->conflicts->mark - 1;
  }
}

void conflicts_mark_concurrent(struct cursor *cursor, uint32_t clock) {
  struct conflicts *conflicts = cursor->conflicts;
  bool observes = cursor->features & HAS_OBSERVATIONS;
  if (conflicts->up_to_date && conflicts->clock == clock && !observes) return;
  clear_marks(cursor);
  conflicts->clock = clock;
  conflicts->up_to_date = conflicts->in_batch;
  if (observes) mark_observed(cursor, clock);
  for (int rank = 0; rank < cursor->size; rank++) {
    array_each(open, &view(cursor, rank)->open_uses) {
      if (open->until != UNTIL_OBSERVED) add_concurrent(cursor, (struct traced_use){open->use, open->event});
    }
    const fact_list *facts = &view(cursor, rank)->facts;
    for (size_t i = order_known(cursor, clock, rank); i < facts->count; i++)
      if (facts->items[i].kind == FACT_USE)
        add_concurrent(cursor, (struct traced_use){facts->items[i].use, facts->items[i].event});
  }
}

bool conflicts_is_concurrent(const struct cursor *cursor, uint32_t use) {
  const struct conflicts *conflicts = cursor->conflicts;
  return use < conflicts->marks.count && conflicts->marks.items[use] == conflicts->mark;
}

const conflict_list *conflicts_find(struct cursor *cursor, struct traced_use later, uint32_t clock) {
  struct conflicts *conflicts = cursor->conflicts;
  const struct use *use = use_of(cursor, later.use);
  conflicts_mark_concurrent(cursor, clock);
  conflicts->found.count = 0;
  array_each(concurrent, &conflicts->concurrent) {
    if (concurrent->first >= use->end || use->first >= concurrent->end) continue;
    const struct use *other = use_of(cursor, concurrent->traced.use);
    struct overlap overlap;
    if (modes_conflict(use->mode, other->mode) && uses_overlap(cursor, use, other, &overlap))
      array_push(&conflicts->found, {later, concurrent->traced, overlap});
  }
  return &conflicts->found;
}

void conflicts_batch(struct cursor *cursor, bool begins) {
  assert(cursor->conflicts->in_batch != begins);
  cursor->conflicts->in_batch = begins;
  cursor->conflicts->up_to_date = false;
}

void conflicts_note_open(struct cursor *cursor, const struct open_use *open) {
  if (cursor->conflicts->up_to_date && open->until != UNTIL_OBSERVED)
    add_concurrent(cursor, (struct traced_use){open->use, open->event});
}

void conflicts_drop_repeats(struct cursor *cursor) {
  struct conflicts *conflicts = cursor->conflicts;
  assert(!conflicts->in_batch);
  for (int rank = 0; rank < cursor->size; rank++) {
    const fact_list *facts = &view(cursor, rank)->facts;
    clear_marks(cursor);
    for (size_t i = facts->count; i--;) {
      if (facts->items[i].kind != FACT_USE) continue;
      uint32_t *mark = &conflicts->marks.items[facts->items[i].use];
      if (*mark == conflicts->mark) order_drop(cursor, rank, i);
      *mark = conflicts->mark;
    }
  }
}
