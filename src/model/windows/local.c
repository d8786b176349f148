#include "model/windows/local.h"

#include "model/order/open_uses.h"
#include "model/windows/heads.h"
#include "model/windows/races.h"
#include "model/windows/regions.h"

enum { EXPOSED_STRETCHES = 1, EXPOSED_BYTES = 2 }; // fields of RECORD_EXPOSE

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
  struct bytes field = record_bytes(cursor->store, expose.record, EXPOSED_STRETCHES);
  const struct range *stretches = field.bytes;
  const char *bytes = record_bytes(cursor->store, expose.record, EXPOSED_BYTES).bytes;
  for (size_t i = 0; i < field.size / sizeof *stretches; bytes += stretches[i++].size)
    regions_set_uncovered(cursor, expose.rank, stretches[i], bytes);
  if (is_new) open_uses_pass(cursor, expose.rank, use_of_region(cursor, expose));
  deque_push(&change(cursor, expose.rank)->regions, {.record = expose.record});
}

void local_conceal(struct cursor *cursor, struct effect conceal) {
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

void local_open_buffer(struct cursor *cursor, struct effect operation, struct open_use open) {
  if (!open.use) return;
  open.access = operation.record;
  open.event = operation.event;
  races_check(cursor, (struct traced_use){open.use, open.event}, view(cursor, operation.rank)->clock);
  if (use_of(cursor, open.use)->mode == USE_WRITE) note_store(cursor, use_of(cursor, open.use));
  open_uses_add(cursor, operation.rank, open);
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
  array_each(open, &view(cursor, rank)->open_uses) {
    if (is_in_slot(cursor, open, slot)) open_uses_close(cursor, rank, open);
  }
  state_remove_if(cursor, rank, open_uses, open, is_in_slot(cursor, open, slot));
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
                                                (struct location){call.rank, store, 0, label("stores")});
  if (!finding) return;
  finding->message =
      alloc_format("%s: MPI_MODE_NOSTORE is false: rank %d has stored to its window since it last synchronised it.",
                   state_function(cursor, call.record, "A call"), call.rank);
}

static const struct use *pass(struct cursor *cursor, struct effect touch, enum use_mode mode,
                              struct range_list ranges) {
  struct use use = {.object = (uint32_t)touch.rank,
                    .stack = record_field(cursor->store, touch.record, TOUCH_STACK),
                    .origin = touch.rank,
                    .mode = mode,
                    .role = ROLE_INSTRUCTION};
  struct traced_use traced = {.use = uses_intern(cursor, use, ranges)};
  races_check(cursor, traced, view(cursor, touch.rank)->clock);
  open_uses_pass(cursor, touch.rank, traced);
  return use_of(cursor, traced.use);
}

void local_load(struct cursor *cursor, struct effect touch, struct range_list ranges) {
  if (ranges.count) pass(cursor, touch, USE_READ, ranges);
}

void local_store(struct cursor *cursor, struct effect touch) {
  struct range_list ranges = range_list(record_bytes(cursor->store, touch.record, TOUCH_RANGES));
  if (!ranges.count) return;
  note_store(cursor, pass(cursor, touch, USE_WRITE, ranges));
  regions_write(cursor, touch.rank, ranges, record_bytes(cursor->store, touch.record, TOUCH_DATA));
}
