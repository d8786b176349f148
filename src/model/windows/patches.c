#include "model/windows/patches.h"

#include "model/order/order.h"
#include "model/windows/heads.h"
#include "model/windows/open_uses.h"
#include "model/windows/regions.h"

enum { LONGEST_INLINE_PATCH = 64 };

void patches_note_write(struct cursor *cursor, uint32_t use, uint32_t clock, bool overwrites) {
  remote_write_list *writes = &change(cursor, (int)use_of(cursor, use)->object)->remote_writes;
  for (size_t i = 0; overwrites && i < writes->count; i++)
    if (use_of(cursor, writes->items[i].use)->ranges == use_of(cursor, use)->ranges) writes->items[i].clock = 0;
  size_t at = writes->count;
  while (at && writes->items[at - 1].use > use) at--;
  if (!at || writes->items[at - 1].use != use) array_insert(writes, at++, {.use = use});
  struct remote_write *write = &writes->items[at - 1];
  write->undelivered = true;
  write->clock = order_join(cursor, write->clock, clock);
  open_uses_forget_observations(cursor, use);
}

static void add_patch(struct cursor *cursor, int rank, const struct region_head *region, struct range range) {
  reply_add(&cursor->reply, &(struct patch){region->region, range.address - region->address, range.size},
            sizeof(struct patch));
  char *bytes = array_reserve(&cursor->bytes, range.size);
  regions_read(cursor, rank, range, bytes);
  if (range.size <= LONGEST_INLINE_PATCH)
    reply_add(&cursor->reply, bytes, range.size);
  else
    reply_add_field(&cursor->reply, intern_add(&cursor->store->fields, bytes, range.size), range.size);
}

static uint32_t deliver(struct cursor *cursor, int rank, const struct use *use) {
  struct range_list ranges = use_ranges(cursor, use);
  uint32_t count = 0;
  array_each(region, &view(cursor, rank)->regions) {
    for (size_t i = 0; i < ranges.count; i++) {
      struct range common = range_intersection(ranges.items[i], regions_range(cursor, region->record));
      if (common.size) add_patch(cursor, rank, region_head(cursor, region->record), common);
      count += common.size != 0;
    }
  }
  return count;
}

uint32_t patches_add(struct cursor *cursor, int rank) {
  struct rank_state *state = change(cursor, rank);
  uint32_t count = 0;
  if (state->remote_writes.count) conflicts_mark_concurrent(cursor, state->clock);
  array_each(write, &state->remote_writes) {
    if (!write->undelivered || conflicts_is_concurrent(cursor, write->use)) continue;
    write->undelivered = false;
    count += deliver(cursor, rank, use_of(cursor, write->use));
  }
  return count;
}

static bool still_matters(const struct cursor *cursor, int rank, const struct remote_write *write) {
  return write->clock || (write->undelivered && !has_ended(cursor, rank)) ||
         conflicts_is_concurrent(cursor, write->use);
}

void patches_collect(struct cursor *cursor, int rank) {
  state_remove_if(cursor, rank, remote_writes, write, !still_matters(cursor, rank, write));
}
