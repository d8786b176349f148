#include "model/windows/patches.h"

#include "model/order/nearby.h"
#include "model/order/open_uses.h"
#include "model/order/order.h"
#include "model/order/use_names.h"
#include "model/state/lookup.h"
#include "model/windows/heads.h"
#include "model/windows/regions.h"

enum { LONGEST_INLINE_PATCH = 64 };

struct remote_write *patches_find_write(const struct cursor *cursor, uint32_t use) {
  int rank = (int)use_of(cursor, use)->object;
  const remote_write_list *writes = &view(cursor, rank)->remote_writes;
  size_t at = array_first_from(writes, use, use);
  return at < writes->count && writes->items[at].use == use ? &writes->items[at] : NULL;
}

void patches_overwrite(struct cursor *cursor, const struct use *use) {
  struct word_list nearby = nearby_find(cursor, use, 0, true);
  for (size_t i = 0; i < nearby.count; i++) {
    struct remote_write *write = patches_find_write(cursor, nearby.items[i]);
    if (!write || use_of(cursor, write->use)->ranges != use->ranges) continue;
    change(cursor, (int)use->object);
    write->clock = 0;
  }
}

void patches_note_write(struct cursor *cursor, uint32_t use, uint32_t clock, bool overwrites) {
  int rank = (int)use_of(cursor, use)->object;
  remote_write_list *writes = &change(cursor, rank)->remote_writes;
  if (overwrites) patches_overwrite(cursor, use_of(cursor, use));
  if (!patches_find_write(cursor, use)) deque_insert(writes, array_first_from(writes, use, use), {.use = use});
  struct remote_write *write = patches_find_write(cursor, use);
  assert(write);
  write->undelivered = use;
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

// Returns how many patches that takes, and frees the items.
static uint32_t deliver_each(struct cursor *cursor, int rank, words *due) {
  uint32_t count = 0;
  use_names_sort(cursor->model, due);
  array_each(use, due) count += deliver(cursor, rank, use_of(cursor, *use));
  free(due->items);
  return count;
}

// The bytes that the rank knows to be written become due.
static void take_known(struct cursor *cursor, int rank, struct remote_write *write, words *due) {
  if (!write || !write->undelivered) return;
  uint32_t unknown = conflicts_concurrent(cursor, write->use, view(cursor, rank)->clock).use;
  if (unknown == write->use) return;
  uint32_t known = unknown ? uses_without(cursor, write->undelivered, unknown) : write->undelivered;
  if (!known) return;
  write->undelivered = unknown ? uses_without(cursor, write->undelivered, known) : 0;
  array_push(due, known);
}

// A write becomes known only by a fact, so those that the rank has learnt since it had this clock name them all.
static uint32_t deliver_learnt(struct cursor *cursor, int rank, uint32_t since) {
  words uses = {0};
  for (int owner = 0; owner < cursor->size; owner++) {
    const struct fact *facts = view(cursor, owner)->facts.items;
    for (size_t i = order_known(cursor, since, owner); i < order_known(cursor, view(cursor, rank)->clock, owner); i++) {
      const struct use *use = facts[i].use ? use_of(cursor, facts[i].use) : NULL;
      if (use && use->space == SPACE_MEMORY && use->object == (uint32_t)rank) array_push(&uses, facts[i].use);
    }
  }
  words_sort(&uses);
  words due = {0};
  array_each(use, &uses) take_known(cursor, rank, patches_find_write(cursor, *use), &due);
  free(uses.items);
  return deliver_each(cursor, rank, &due);
}

static uint32_t deliver_all(struct cursor *cursor, int rank) {
  words due = {0};
  array_each(write, &view(cursor, rank)->remote_writes) take_known(cursor, rank, write, &due);
  return deliver_each(cursor, rank, &due);
}

uint32_t patches_add(struct cursor *cursor, int rank) {
  struct rank_state *state = change(cursor, rank);
  __auto_type memo = &state->memo.patches;
  bool remembers = memo->generation == lookups_generation(cursor->lookups);
  uint32_t count = !state->remote_writes.count ? 0
                   : remembers                 ? deliver_learnt(cursor, rank, memo->clock)
                                               : deliver_all(cursor, rank);
  bool has_missed_some = cursor->model->options.self_check && deliver_all(cursor, rank);
  assert(!has_missed_some);
  memo->clock = state->clock;
  memo->generation = lookups_generation(cursor->lookups);
  return count;
}

uint32_t patches_add_all(struct cursor *cursor, int rank) {
  words due = {0};
  array_each(write, &change(cursor, rank)->remote_writes) {
    if (write->undelivered) array_push(&due, write->undelivered);
    write->undelivered = 0;
  }
  return deliver_each(cursor, rank, &due);
}

static bool still_matters(struct cursor *cursor, int rank, const struct remote_write *write) {
  return write->clock || (write->undelivered && !has_ended(cursor, rank)) ||
         conflicts_concurrent(cursor, write->use, 0).use;
}

void patches_collect(struct cursor *cursor, int rank) {
  state_remove_if(cursor, rank, remote_writes, write, !still_matters(cursor, rank, write));
}
