#include "model/regions.h"

#include "findings/wording.h"
#include "model/conflicts.h"
#include "model/epochs.h"
#include "model/order.h"
#include "model/spin.h"

enum {
  LONGEST_INLINE_PATCH = 64,
  CLOSE_TOGETHER = 1024, // bytes for each range, below which one write of them all costs less
};

static const struct region_head *head_of(const struct model *model, const struct entry *region) {
  return record_head(model->store, region->record);
}

static struct range range_of(const struct model *model, const struct entry *region) {
  return (struct range){head_of(model, region)->address, head_of(model, region)->size};
}

// A NULL window stands for any.
static const struct entry *region_at(const struct model *model, int rank, const uint64_t *window, uint64_t address) {
  array_each(region, view(model, rank, REGIONS)) {
    const struct region_head *head = head_of(model, region);
    if (address - head->address < head->size && (!window || head->window == *window)) return region;
  }
  return NULL;
}

struct range regions_around(const struct model *model, int rank, uint64_t address) {
  const struct entry *region = region_at(model, rank, NULL, address);
  return region ? range_of(model, region) : (struct range){address, 0};
}

bool regions_hold(const struct model *model, int rank, uint64_t window, struct range range) {
  for (uint64_t at = range.address; at - range.address < range.size;) {
    const struct entry *region = region_at(model, rank, &window, at);
    if (!region) return false;
    at = range_end(range_of(model, region));
  }
  return true;
}

// Writes what falls into `part`, either to a copy of that part or, without one, to the image.
static void write_part(struct model *model, int rank, struct range part, char *copy, struct range_list ranges,
                       struct bytes data) {
  uint32_t *memory = &change(model, rank)->memory;
  for (size_t i = 0, done = 0; i < ranges.count && done < data.size; done += ranges.items[i++].size) {
    struct range range = ranges.items[i];
    if (range.size > data.size - done) range.size = data.size - done;
    struct range common = range_intersection(range, part);
    if (!common.size) continue;
    const char *bytes = (const char *)data.bytes + done + (common.address - range.address);
    if (copy)
      memcpy(copy + (common.address - part.address), bytes, common.size);
    else
      *memory = image_write(&model->images, *memory, common.address, bytes, common.size);
  }
}

static struct range hull_of(struct range_list ranges) {
  uint64_t first = UINT64_MAX, end = 0;
  for (size_t i = 0; i < ranges.count; i++) {
    if (ranges.items[i].address < first) first = ranges.items[i].address;
    if (range_end(ranges.items[i]) > end) end = range_end(ranges.items[i]);
  }
  return (struct range){first, ranges.count ? end - first : 0};
}

void regions_write(struct model *model, int rank, struct range_list ranges, struct bytes data) {
  struct range hull = hull_of(ranges);
  array_each(region, view(model, rank, REGIONS)) {
    struct range part = range_intersection(hull, range_of(model, region));
    if (!part.size) continue;
    char *copy =
        ranges.count > 1 && part.size / ranges.count < CLOSE_TOGETHER ? alloc_resize(NULL, part.size, 1) : NULL;
    if (copy) image_read(&model->images, model->rank[rank].memory, part.address, copy, part.size);
    write_part(model, rank, part, copy, ranges, data);
    if (copy)
      model->rank[rank].memory = image_write(&model->images, model->rank[rank].memory, part.address, copy, part.size);
    free(copy);
  }
}

// Sets the parts of the range that are in no region, from its bytes or to zero. Says whether that is all of it.
static bool set_uncovered(struct model *model, int rank, struct range range, const char *bytes) {
  struct rank_state *state = change(model, rank);
  bool whole = true;
  for (uint64_t at = range.address, end; at < range_end(range); at = end) {
    struct range covering = regions_around(model, rank, at);
    end = covering.size ? range_end(covering) : range_end(range);
    if (covering.size) {
      whole = false;
      continue;
    }
    array_each(region, &state->lists[REGIONS]) {
      struct range other = range_of(model, region);
      if (other.size && other.address > at && other.address < end) end = other.address;
    }
    state->memory =
        image_write(&model->images, state->memory, at, bytes ? bytes + (at - range.address) : NULL, end - at);
  }
  return whole;
}

static uint32_t use_of_region(struct model *model, int rank, const struct entry *entry) {
  struct range range = range_of(model, entry);
  struct use use = {.site = record_site(model->store, entry->record),
                    .stack = record_stack(model->store, entry->record),
                    .target = rank,
                    .origin = rank,
                    .mode = USE_WRITE,
                    .role = ROLE_REGION};
  return uses_intern(model, use, (struct range_list){&range, 1});
}

// It stands for the stores that came before, which nobody watched.
void regions_expose(struct model *model, int rank, struct entry expose) {
  if (set_uncovered(model, rank, range_of(model, &expose), record_bytes(model->store, expose.record, 1).bytes))
    uses_pass(model, rank, use_of_region(model, rank, &expose), expose.event);
  array_push(edit(model, rank, REGIONS), expose);
}

void regions_conceal(struct model *model, int rank, struct entry conceal) {
  entries *regions = edit(model, rank, REGIONS);
  size_t at = 0;
  while (at < regions->count && head_of(model, &regions->items[at])->region != head_of(model, &conceal)->region) at++;
  if (at == regions->count) return;
  struct entry region = regions->items[at];
  array_remove(regions, at);
  if (!set_uncovered(model, rank, range_of(model, &region), NULL)) return;
  array_push(regions, region); // so that a race can say where in it
  uses_check(model, use_of_region(model, rank, &conceal), model->rank[rank].clock, conceal.event);
  regions->count--;
}

void regions_note_store(struct model *model, const struct use *use) {
  struct range_list ranges = use_ranges(model, use);
  array_each(region, edit(model, use->target, REGIONS)) {
    for (size_t i = 0; !region->result && i < ranges.count; i++)
      if (range_intersection(ranges.items[i], range_of(model, region)).size) region->result = use->stack;
  }
}

void regions_synchronise(struct model *model, int rank, const struct entry *call, bool asserts_no_store) {
  uint32_t store = 0;
  array_each(region, edit(model, rank, REGIONS)) {
    if (!region->result || head_of(model, region)->window != window_of(model, call)) continue;
    store = region->result;
    region->result = 0;
  }
  if (!store || !asserts_no_store) return;
  struct finding *finding =
      conflicts_admit(model, FINDING_RMA_FALSE_ASSERTION, entry_location(model, rank, call, "asserts MPI_MODE_NOSTORE"),
                      (struct location){rank, store, 0, label("stores")});
  if (!finding) return;
  finding->message =
      alloc_format("%s: MPI_MODE_NOSTORE is false: rank %d has stored to its window since it last synchronised it.",
                   wording_function(model->store, record_site(model->store, call->record), "A call"), rank);
}

void regions_touch(struct model *model, int rank, uint32_t record) {
  bool stores = record_words(model->store, record, TOUCH_STORES).items[0];
  struct range_list ranges = range_list(record_bytes(model->store, record, TOUCH_RANGES));
  if (!stores) ranges = spin_drop_polled(model, rank, ranges);
  if (!ranges.count) return;
  struct use use = {.stack = record_field(model->store, record, TOUCH_STACK),
                    .target = rank,
                    .origin = rank,
                    .mode = stores ? USE_WRITE : USE_READ,
                    .role = ROLE_LOCAL};
  uint32_t id = uses_intern(model, use, ranges);
  uses_check(model, id, model->rank[rank].clock, 0);
  uses_pass(model, rank, id, 0);
  if (!stores) return;
  regions_note_store(model, use_of(model, id));
  regions_write(model, rank, ranges, record_bytes(model->store, record, TOUCH_DATA));
}

void regions_note_write(struct model *model, uint32_t use, uint32_t clock, bool overwrites) {
  entries *writes = edit(model, use_of(model, use)->target, WRITES);
  for (size_t i = 0; overwrites && i < writes->count; i++)
    if (use_of(model, writes->items[i].record)->ranges == use_of(model, use)->ranges) writes->items[i].clock = 0;
  size_t at = writes->count;
  while (at && writes->items[at - 1].record > use) at--;
  if (!at || writes->items[at - 1].record != use) entries_insert(writes, at++, (struct entry){.record = use});
  struct entry *write = &writes->items[at - 1];
  write->flags = UNDELIVERED;
  write->clock = order_join(model, write->clock, clock);
  uses_forget_sights(model, use);
}

static void add_patch(struct model *model, int rank, const struct region_head *region, struct range range) {
  reply_add(&model->reply, &(struct patch){region->region, range.address - region->address, range.size},
            sizeof(struct patch));
  array_reserve(&model->windows->bytes, range.size);
  char *bytes = model->windows->bytes.items;
  image_read(&model->images, model->rank[rank].memory, range.address, bytes, range.size);
  if (range.size <= LONGEST_INLINE_PATCH)
    reply_add(&model->reply, bytes, range.size);
  else
    reply_add_field(&model->reply, intern_add(&model->store->fields, bytes, range.size), range.size);
}

static uint32_t deliver(struct model *model, int rank, const struct use *use) {
  struct range_list ranges = use_ranges(model, use);
  uint32_t count = 0;
  array_each(region, view(model, rank, REGIONS)) {
    for (size_t i = 0; i < ranges.count; i++) {
      struct range part = range_intersection(ranges.items[i], range_of(model, region));
      if (part.size) add_patch(model, rank, head_of(model, region), part);
      count += part.size != 0;
    }
  }
  return count;
}

uint32_t regions_add_patches(struct model *model, int rank) {
  uint32_t count = 0;
  if (view(model, rank, WRITES)->count) uses_find_rivals(model, model->rank[rank].clock);
  array_each(write, edit(model, rank, WRITES)) {
    if (!(write->flags & UNDELIVERED) || uses_is_rival(model, write->record)) continue;
    write->flags = 0;
    count += deliver(model, rank, use_of(model, write->record));
  }
  return count;
}

void regions_collect(struct model *model, int rank) {
  bool dropped = false;
  array_each(write, view(model, rank, WRITES)) {
    if (write->clock || (write->flags & UNDELIVERED && !has_ended(model, rank)) || uses_is_rival(model, write->record))
      continue;
    write->record = 0;
    dropped = true;
  }
  if (dropped) entries_sweep(edit(model, rank, WRITES));
}
