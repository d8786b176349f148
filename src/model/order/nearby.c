#include "model/order/nearby.h"

#include "model/order/order.h"
#include "model/state/lookup.h"
#include "support/multimap.h"

// A large state gets a grid. A use whose span is at most 2^level bytes lies in the cell of that size in which it
// begins, and also among all of its level.
enum { LEVELS = 64, KEY_WORDS = 5 };

#define WHOLE_LEVEL UINT64_MAX

struct nearby {
  struct multimap grid;
  struct tuples in_grid;
  uint64_t levels;     // a bit for each that has uses
  uint32_t generation; // of the lookups, when the grid was made
  bool has_grid;
  words found;
};

struct nearby *nearby_new(void) {
  return alloc_zeroed(1, sizeof(struct nearby));
}

static void drop_grid(struct nearby *nearby) {
  if (!nearby->has_grid) return;
  multimap_free(&nearby->grid);
  tuples_free(&nearby->in_grid);
  nearby->has_grid = false;
}

void nearby_free(struct nearby *nearby) {
  drop_grid(nearby);
  free(nearby->found.items);
  free(nearby);
}

static bool has_grid(const struct cursor *cursor) {
  return cursor->nearby->has_grid && cursor->nearby->generation == lookups_generation(cursor->lookups);
}

struct cell {
  uint32_t words[KEY_WORDS];
};

static struct cell cell_of(const struct use *use, unsigned level, uint64_t place) {
  return (struct cell){{use->space, use->object, level, (uint32_t)place, (uint32_t)(place >> 32)}};
}

static void add_to_grid(struct cursor *cursor, uint32_t id) {
  struct nearby *nearby = cursor->nearby;
  const struct use *use = use_of(cursor, id);
  size_t before = nearby->in_grid.count;
  if (use->first == use->end || tuples_add(&nearby->in_grid, &id) < before) return;
  unsigned level = 0;
  while (level < LEVELS - 1 && (uint64_t)1 << level < use->end - use->first) level++;
  nearby->levels |= (uint64_t)1 << level;
  const uint64_t places[] = {use->first >> level, WHOLE_LEVEL};
  for (size_t i = 0; i < 2; i++) {
    word_deque *uses = multimap_at(&nearby->grid, cell_of(use, level, places[i]).words);
    deque_push(uses, id);
  }
}

void nearby_note(struct cursor *cursor, uint32_t use) {
  if (has_grid(cursor)) add_to_grid(cursor, use);
}

static void make_grid(struct cursor *cursor) {
  struct nearby *nearby = cursor->nearby;
  drop_grid(nearby);
  multimap_init(&nearby->grid, KEY_WORDS);
  tuples_init(&nearby->in_grid, 1);
  nearby->levels = 0;
  nearby->generation = lookups_generation(cursor->lookups);
  nearby->has_grid = true;
  for (int rank = 0; rank < cursor->size; rank++) {
    array_each(open, &view(cursor, rank)->open_uses) add_to_grid(cursor, open->use);
    array_each(write, &view(cursor, rank)->remote_writes) add_to_grid(cursor, write->use);
    array_each(fact, &view(cursor, rank)->facts) {
      if (fact->kind == FACT_USE) add_to_grid(cursor, fact->use);
    }
  }
}

static void consider(struct cursor *cursor, const struct use *use, uint32_t id) {
  const struct use *other = use_of(cursor, id);
  if (other->first < use->end && use->first < other->end && other->object == use->object && other->space == use->space)
    array_push(&cursor->nearby->found, id);
}

static void consider_cell(struct cursor *cursor, const struct use *use, unsigned level, uint64_t place) {
  const word_deque *uses = multimap_find(&cursor->nearby->grid, cell_of(use, level, place).words);
  for (size_t i = 0; uses && i < uses->count; i++) consider(cursor, use, uses->items[i]);
}

// A use that reaches into a cell begins there or in the one before.
static void search_grid(struct cursor *cursor, const struct use *use) {
  for (uint64_t levels = cursor->nearby->levels; levels && use->first < use->end; levels &= levels - 1) {
    unsigned level = (unsigned)__builtin_ctzll(levels);
    const word_deque *all = multimap_find(&cursor->nearby->grid, cell_of(use, level, WHOLE_LEVEL).words);
    uint64_t first = use->first >> level, last = (use->end - 1) >> level;
    if (!all) continue;
    if (last - first >= all->count || level == LEVELS - 1) {
      consider_cell(cursor, use, level, WHOLE_LEVEL);
      continue;
    }
    for (uint64_t place = first - (first > 0); place <= last; place++) consider_cell(cursor, use, level, place);
  }
}

static void scan(struct cursor *cursor, const struct use *use, uint32_t clock, bool also_writes) {
  for (int rank = 0; rank < cursor->size; rank++) {
    const struct rank_state *state = view(cursor, rank);
    array_each(open, &state->open_uses) consider(cursor, use, open->use);
    for (size_t i = order_known(cursor, clock, rank); i < state->facts.count; i++)
      if (state->facts.items[i].kind == FACT_USE) consider(cursor, use, state->facts.items[i].use);
    for (size_t i = 0; also_writes && i < state->remote_writes.count; i++)
      consider(cursor, use, state->remote_writes.items[i].use);
  }
}

static size_t count_entries(const struct cursor *cursor) {
  size_t count = 0;
  for (const struct rank_state *state = cursor->rank; state < cursor->rank + cursor->size; state++)
    count += state->open_uses.count + state->facts.count + state->remote_writes.count;
  return count;
}

struct word_list nearby_find(struct cursor *cursor, const struct use *use, uint32_t clock, bool also_writes) {
  words *found = &cursor->nearby->found;
  found->count = 0;
  if (!has_grid(cursor) && lookup_uses_index(cursor, count_entries(cursor))) make_grid(cursor);
  if (has_grid(cursor))
    search_grid(cursor, use);
  else
    scan(cursor, use, clock, also_writes);
  words_sort(found);
  if (cursor->model->options.self_check) {
    size_t from_grid = found->count;
    scan(cursor, use, clock, also_writes);
    words_sort(found);
    assert(found->count == from_grid);
  }
  return (struct word_list){found->items, found->count};
}
