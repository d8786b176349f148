#include "model/windows/local.h"

#include "model/order/open_uses.h"
#include "model/windows/heads.h"
#include "model/windows/mirrors.h"
#include "model/windows/patches.h"
#include "model/windows/races.h"
#include "model/windows/regions.h"

static struct traced_use use_of_region(struct cursor *cursor, struct effect effect) {
  struct range range = regions_range(cursor, effect.record);
  struct use use = use_by(cursor, effect.rank, effect.record);
  use.object = (uint32_t)effect.rank;
  use.mode = USE_WRITE;
  use.role = ROLE_REGION;
  return (struct traced_use){uses_intern(cursor, use, (struct range_list){&range, 1}), effect.event};
}

// The use stands for the stores that came before, which nobody watched.
void local_expose(struct cursor *cursor, struct effect expose) {
  bool is_new = regions_set_uncovered(cursor, expose.rank, regions_range(cursor, expose.record), NULL);
  struct bytes field = record_bytes(cursor->store, expose.record, EXPOSE_STRETCHES);
  const struct range *stretches = field.bytes;
  const char *bytes = record_bytes(cursor->store, expose.record, EXPOSE_BYTES).bytes;
  for (size_t i = 0; i < field.size / sizeof *stretches; bytes += stretches[i++].size)
    regions_set_uncovered(cursor, expose.rank, stretches[i], bytes);
  if (is_new) open_uses_pass(cursor, expose.rank, use_of_region(cursor, expose));
  if (record_field(cursor->store, expose.record, EXPOSE_PIECE)) cursor->features |= HAS_MIRRORS;
  deque_push(&change(cursor, expose.rank)->regions, {.record = expose.record});
}

void local_conceal(struct cursor *cursor, struct effect conceal) {
  mirrors_sync(cursor, conceal.rank);
  region_list *regions = &change(cursor, conceal.rank)->regions;
  uint64_t name = region_head(cursor, conceal.record)->region;
  size_t at = 0;
  while (at < regions->count && region_head(cursor, regions->items[at].record)->region != name) at++;
  assert(at < regions->count);
  struct region region = regions->items[at];
  deque_remove(regions, at);
  if (!regions_set_uncovered(cursor, conceal.rank, regions_range(cursor, region.record), NULL)) return;
  deque_push(regions, region); // so that a race can say where in it
  races_check(cursor, use_of_region(cursor, conceal), view(cursor, conceal.rank)->clock);
  regions->count--;
}

// For a use that is the rank's own store, by an instruction or into a buffer.
static void note_store(struct cursor *cursor, const struct use *use) {
  struct range_list ranges = use_ranges(cursor, use);
  array_each(region, &change(cursor, use->origin)->regions) {
    for (size_t i = 0; !region->first_store && i < ranges.count; i++)
      if (range_intersection(ranges.items[i], regions_range(cursor, region->record)).size)
        region->first_store = use->stack;
  }
}

uint32_t local_use_of_buffer(struct cursor *cursor, struct effect operation, enum use_mode mode,
                             struct range_list ranges) {
  if (!ranges.count) return 0;
  struct use use = use_by(cursor, operation.rank, operation.record);
  use.object = (uint32_t)operation.rank;
  use.mode = mode;
  use.role = ROLE_BUFFER;
  return uses_intern(cursor, use, ranges);
}

static void open_buffer(struct cursor *cursor, struct effect operation, struct open_use open) {
  open.access = operation.record;
  open.event = operation.event;
  races_check(cursor, (struct traced_use){open.use, open.event}, view(cursor, operation.rank)->clock);
  open_uses_add(cursor, operation.rank, open);
}

void local_open_buffer(struct cursor *cursor, struct effect operation, struct open_use open) {
  if (!open.use) return;
  open_buffer(cursor, operation, open);
  const struct use *use = use_of(cursor, open.use);
  if (use->mode != USE_WRITE) return;
  note_store(cursor, use);
  reflections others = mirrors_reflect(cursor, operation.rank, use_ranges(cursor, use), (struct bytes){0});
  array_each(other, &others) {
    open.use = mirrors_use(cursor, use, other);
    open_buffer(cursor, operation, open);
  }
  mirrors_free(&others);
}

static void occupy_buffer(struct cursor *cursor, struct effect occupy, enum occupy_field field, enum use_mode mode) {
  uint32_t use =
      local_use_of_buffer(cursor, occupy, mode, range_list(record_bytes(cursor->store, occupy.record, field)));
  local_open_buffer(cursor, occupy, (struct open_use){use, .peer = occupy.rank, UNTIL_REPORTED});
}

void local_occupy(struct cursor *cursor, struct effect occupy) {
  cursor->features |= HAS_OCCUPIED;
  occupy_buffer(cursor, occupy, OCCUPY_LOADED, USE_READ);
  occupy_buffer(cursor, occupy, OCCUPY_STORED, USE_WRITE);
}

static bool is_in_slot(const struct cursor *cursor, const struct open_use *open, uint32_t slot) {
  return open->until == UNTIL_REPORTED && record_words(cursor->store, open->access, OCCUPY_SLOT).items[0] == slot;
}

void local_vacate(struct cursor *cursor, int rank, uint32_t slot) {
  open_uses_close_if(cursor, rank, open, is_in_slot(cursor, open, slot));
}

void local_synchronise(struct cursor *cursor, struct effect call, bool asserts_no_store) {
  uint32_t store = 0;
  array_each(region, &change(cursor, call.rank)->regions) {
    if (!region->first_store || window_of(cursor, region->record) != window_of(cursor, call.record)) continue;
    store = region->first_store;
    region->first_store = 0;
  }
  if (!store || !asserts_no_store) return;
  struct finding *finding = state_raise_between(cursor, FINDING_RMA_FALSE_ASSERTION,
                                                entry_location(cursor, call.rank, &call, "asserts MPI_MODE_NOSTORE"),
                                                (struct location){call.rank, store, 0, .label = label("stores")});
  if (!finding) return;
  finding->message =
      alloc_format("%s: MPI_MODE_NOSTORE is false: rank %d has stored to its window since it last synchronised it.",
                   state_function(cursor, call.record, "A call"), call.rank);
}

struct touch_origin local_origin(const struct cursor *cursor, uint32_t touch) {
  struct bytes origin = record_bytes(cursor->store, touch, TOUCH_ORIGIN);
  return origin.size ? *(const struct touch_origin *)origin.bytes : (struct touch_origin){0};
}

uint32_t local_use_of_touch(struct cursor *cursor, struct effect touch, enum use_mode mode, struct range_list ranges) {
  struct use use = {.instruction = local_origin(cursor, touch.record),
                    .object = (uint32_t)touch.rank,
                    .stack = record_field(cursor->store, touch.record, TOUCH_STACK),
                    .origin = touch.rank,
                    .mode = mode,
                    .role = ROLE_INSTRUCTION};
  return uses_intern(cursor, use, ranges);
}

// Says whether it races.
static bool pass(struct cursor *cursor, uint32_t use) {
  int rank = use_of(cursor, use)->origin;
  bool races = races_check(cursor, (struct traced_use){.use = use}, view(cursor, rank)->clock);
  open_uses_pass(cursor, rank, (struct traced_use){.use = use});
  return races;
}

void local_pass(struct cursor *cursor, uint32_t id) {
  const struct use *use = use_of(cursor, id);
  bool races = pass(cursor, id);
  if (!(cursor->features & HAS_MIRRORS) || use_is_atomic(use)) return;
  uint32_t unsynced = mirrors_note_access(cursor, use);
  if (unsynced && !races) races_raise_unsynced(cursor, id, unsynced);
}

// Who reads an atomic store learns all that its rank knows, the ends of its uses in the mirrors included.
void local_write(struct cursor *cursor, uint32_t id, struct range_list ranges, struct bytes data, bool overwrites) {
  const struct use *use = use_of(cursor, id);
  note_store(cursor, use);
  regions_write(cursor, use->origin, ranges, data);
  if (overwrites) patches_overwrite(cursor, use);
  reflections others = mirrors_reflect(cursor, use->origin, ranges, data);
  array_each(other, &others) pass(cursor, mirrors_use(cursor, use, other));
  array_each(other, &others) {
    regions_write(cursor, other->rank, reflection_ranges(other), reflection_data(other));
    patches_note_write(cursor, mirrors_use(cursor, use, other),
                       use_is_atomic(use) ? view(cursor, use->origin)->clock : 0, overwrites);
  }
  mirrors_free(&others);
}

void local_load(struct cursor *cursor, struct effect touch, struct range_list ranges) {
  if (ranges.count) local_pass(cursor, local_use_of_touch(cursor, touch, USE_READ, ranges));
}

void local_store(struct cursor *cursor, struct effect touch) {
  struct range_list ranges = range_list(record_bytes(cursor->store, touch.record, TOUCH_RANGES));
  if (!ranges.count) return;
  uint32_t use = local_use_of_touch(cursor, touch, USE_WRITE, ranges);
  local_pass(cursor, use);
  local_write(cursor, use, ranges, record_bytes(cursor->store, touch.record, TOUCH_DATA), false);
}
