#include "model/windows/target.h"

#include <inttypes.h>

#include "model/collectives/gathering.h"
#include "model/order/nearby.h"
#include "model/order/open_uses.h"
#include "model/order/order.h"
#include "model/state/lessons.h"
#include "model/state/lookup.h"
#include "model/windows/epochs.h"
#include "model/windows/fences.h"
#include "model/windows/grants.h"
#include "model/windows/local.h"
#include "model/windows/mirrors.h"
#include "model/windows/patches.h"
#include "model/windows/races.h"
#include "model/windows/regions.h"
#include "protocol/abi.h"
#include "protocol/arithmetic.h"

static struct range_list ranges_of(const struct cursor *cursor, const struct access *access, enum access_field field) {
  return range_list(record_bytes(cursor->store, access->record, field));
}

static bool check_bounds(struct cursor *cursor, int origin, const struct access *access) {
  struct range_list ranges = use_ranges(cursor, use_of(cursor, access->use));
  size_t held = 0;
  while (held < ranges.count &&
         regions_hold(cursor, access->target, window_of(cursor, access->record), ranges.items[held]))
    held++;
  if (held == ranges.count) return true;
  struct finding *finding =
      state_raise(cursor, FINDING_RMA_UNATTACHED, entry_location(cursor, origin, access, "accesses"));
  if (finding)
    finding->message = alloc_format("Rank %d's %s accesses %" PRIu64 " bytes at address %#" PRIx64
                                    " of rank %d, which are not all attached to the window then.",
                                    origin, state_function(cursor, access->record, "access"), ranges.items[held].size,
                                    ranges.items[held].address, access->target);
  state_halt(cursor);
  return false;
}

// Says whether the access belongs to an epoch that its target has opened with MPI_MODE_NOPUT, and sets that.
static bool is_without_puts(const struct cursor *cursor, int origin, const struct access_head *head,
                            struct epoch *epoch) {
  switch ((enum epoch_kind)head->epoch) {
  case EPOCH_LOCK: return false;
  case EPOCH_FENCE:
    *epoch = fences_epoch_at(cursor, origin, head->window, head->target);
    return join_head(cursor, epoch->record)->flags & JOIN_NO_PUT;
  case EPOCH_START: {
    const struct epoch *posted = epochs_find(cursor, head->target, OPENED_BY_POST, head->window, head->target);
    if (posted) *epoch = *posted;
    return posted && epoch_head(cursor, posted->record)->promises & PROMISE_NO_PUT;
  }
  }
  UNREACHABLE();
}

static void check_no_put(struct cursor *cursor, int origin, const struct access *access) {
  struct epoch epoch;
  if (!is_without_puts(cursor, origin, access_head(cursor, access->record), &epoch)) return;
  struct finding *finding =
      state_raise_between(cursor, FINDING_RMA_PROMISE, entry_location(cursor, origin, access, "writes"),
                          entry_location(cursor, access->target, &epoch, "asserts MPI_MODE_NOPUT"));
  if (!finding) return;
  finding->message =
      alloc_format("Rank %d's %s writes to the window of rank %d, which has opened the epoch with MPI_MODE_NOPUT.",
                   origin, state_function(cursor, access->record, "access"), access->target);
}

// Returns how many bytes it has at the target. If they are `needed`, leaves them in the cursor's.
static size_t gather(struct cursor *cursor, const struct access *access, bool needed) {
  struct range_list ranges = ranges_of(cursor, access, ACCESS_RANGES);
  size_t size = 0;
  for (size_t i = 0; i < ranges.count; size += ranges.items[i++].size) {
    if (!needed) continue;
    array_reserve(&cursor->bytes, size + ranges.items[i].size);
    regions_read(cursor, access->target, ranges.items[i], cursor->bytes.items + size);
  }
  return size;
}

// What the access leaves at its target, given what it found there. Empty if it writes nothing.
static struct bytes combine(const struct cursor *cursor, const struct access *access, char *found, size_t size) {
  const struct access_head *head = access_head(cursor, access->record);
  struct bytes data = record_bytes(cursor->store, access->record, ACCESS_DATA);
  switch ((enum access_kind)head->kind) {
  case ACCESS_PUT: return data;
  case ACCESS_GET: return (struct bytes){0};
  case ACCESS_SWAP:
    assert(data.size == 2 * size);
    return (struct bytes){data.bytes, memcmp(found, (const char *)data.bytes + size, size) ? 0 : size};
  case ACCESS_ACCUMULATE:
  case ACCESS_FETCH_ACCUMULATE:
    if (!data.size || use_of(cursor, access->use)->mode == USE_ATOMIC_READ) return (struct bytes){0};
    if (data.size < size) size = data.size;
    arithmetic_apply(head->operation, head->type, data.bytes, found, size / arithmetic_width(head->type));
    return (struct bytes){found, size};
  }
  UNREACHABLE();
}

// An atomic fetch is ordered after the atomic writes that it reads. Returns what it knows then.
static uint32_t observe_writes(struct cursor *cursor, int origin, const struct access *access, uint32_t known) {
  const struct use *reader = use_of(cursor, access->use);
  struct word_list nearby = nearby_find(cursor, reader, known, true);
  uint32_t clock = known;
  for (size_t i = 0; i < nearby.count; i++) {
    const struct remote_write *write = patches_find_write(cursor, nearby.items[i]);
    const struct use *writer = use_of(cursor, nearby.items[i]);
    if (!write || !use_is_atomic(writer) || !uses_overlap(cursor, reader, writer, NULL)) continue;
    clock = order_join(cursor, clock, write->clock);
    if (!conflicts_concurrent(cursor, write->use, known).use) continue;
    observations all = mirrors_observations(cursor, write->use, access->use);
    array_each(open, &all) {
      open->access = access->record;
      open->peer = access->target;
      open_uses_add(cursor, origin, *open);
    }
    free(all.items);
  }
  return clock;
}

static void trace_access(struct cursor *cursor, int origin, const struct access *access) {
  const char *function = state_function(cursor, access->record, "access");
  struct event event = {EVENT_WINDOW, .rank = origin, .peer = access->target, .call = access->event,
                        .text = alloc_format("%s takes effect at rank %d", function, access->target)};
  if (lessons_cover(cursor, LESSON_CONTENDED, access->record))
    event.choice = alloc_format("rank %d's %s came next at rank %d", origin, function, access->target);
  trace_add(cursor->observer.trace, event);
}

// What it writes into shared memory lands in every mirror.
static void write_at_target(struct cursor *cursor, int origin, const struct access *access, struct bytes written,
                            uint32_t clock) {
  const struct use *use = use_of(cursor, access->use);
  struct range_list ranges = ranges_of(cursor, access, ACCESS_RANGES);
  bool overwrites = !use->fetches && use->operation == (uintptr_t)MPI_REPLACE;
  regions_write(cursor, access->target, ranges, written);
  patches_note_write(cursor, access->use, clock, overwrites);
  reflections others = mirrors_reflect(cursor, access->target, ranges, written);
  array_each(other, &others) {
    uint32_t reflected = mirrors_use(cursor, use, other);
    races_check(cursor, (struct traced_use){reflected, access->event}, clock);
    regions_write(cursor, other->rank, reflection_ranges(other), reflection_data(other));
    patches_note_write(cursor, reflected, clock, overwrites);
    open_uses_add(cursor, origin,
                  (struct open_use){reflected, .clock = clock, access->target, UNTIL_FLUSH, .event = access->event});
  }
  mirrors_free(&others);
}

// The uses are those that local_open_buffer has opened.
static void write_results(struct cursor *cursor, int origin, const struct access *access, struct bytes fetched) {
  struct range_list ranges = ranges_of(cursor, access, ACCESS_RESULTS);
  regions_write(cursor, origin, ranges, fetched);
  reflections others = mirrors_reflect(cursor, origin, ranges, fetched);
  array_each(other, &others) {
    uint32_t own = local_use_of_buffer(cursor, (struct effect){origin, .record = access->record}, USE_WRITE, ranges);
    regions_write(cursor, other->rank, reflection_ranges(other), reflection_data(other));
    patches_note_write(cursor, mirrors_use(cursor, use_of(cursor, own), other), 0, false);
  }
  mirrors_free(&others);
}

// Returns the field that it has fetched.
static uint32_t move_data(struct cursor *cursor, int origin, const struct access *access, uint32_t clock) {
  const struct use *use = use_of(cursor, access->use);
  size_t size = gather(cursor, access, use->mode != USE_WRITE);
  uint32_t fetched = use->fetches ? intern_add(&cursor->store->fields, cursor->bytes.items, size) : 0;
  struct bytes written = size ? combine(cursor, access, cursor->bytes.items, size) : (struct bytes){0};
  if (written.size) {
    check_no_put(cursor, origin, access);
    write_at_target(cursor, origin, access, written, clock);
  }
  write_results(cursor, origin, access, store_field(cursor->store, fetched));
  return fetched;
}

void target_apply(struct cursor *cursor, int origin, const struct access *access) {
  const struct use *use = use_of(cursor, access->use);
  uint32_t clock = 0;
  grants_are_open(cursor, origin, access_head(cursor, access->record), &clock);
  clock = order_join(cursor, clock, access->clock);
  if (cursor->observer.trace) trace_access(cursor, origin, access);
  if (!check_bounds(cursor, origin, access)) return;
  races_check(cursor, (struct traced_use){access->use, access->event}, clock);
  if (use_is_atomic(use) && use->fetches) clock = observe_writes(cursor, origin, access, clock);
  uint32_t fetched = move_data(cursor, origin, access, clock);
  // A get is over at its target once its origin has the data.
  bool is_get = use->mode == USE_READ;
  open_uses_add(cursor, origin,
                (struct open_use){access->use, is_get ? access->record : 0, .clock = clock, access->target,
                                  is_get ? UNTIL_COMPLETE : UNTIL_FLUSH, .event = access->event});
  if (!access->has_request) return;
  struct request *request = lookup_open_request(cursor, origin, access->record);
  request->complete = true;
  request->fetched = fetched;
  request->clock = use->fetches ? clock : 0;
}
