#include "model/windows/atomics.h"

#include "model/order/nearby.h"
#include "model/order/order.h"
#include "model/order/use_names.h"
#include "model/state/lessons.h"
#include "model/windows/flags.h"
#include "model/windows/local.h"
#include "model/windows/mirrors.h"
#include "model/windows/patches.h"
#include "model/windows/races.h"
#include "model/windows/regions.h"

enum { WIDEST_ATOMIC = 16 };

static struct range_list ranges_of(const struct cursor *cursor, uint32_t touch) {
  return range_list(record_bytes(cursor->store, touch, TOUCH_RANGES));
}

// A step's touches aren't in the order of their instructions, so none is judged before all of these are known.
void atomics_foresee(struct cursor *cursor, int rank, struct word_list effects) {
  for (size_t i = 0; i < effects.count; i++) {
    uint32_t record = effect_record(effects.items[i]);
    if (record_kind(cursor->store, record) != RECORD_TOUCH) continue;
    struct touch_origin origin = local_origin(cursor, record);
    if (origin.manner >= TOUCH_ATOMIC || !mirrors_hold(cursor, rank, ranges_of(cursor, record))) continue;
    if (origin.manner == TOUCH_LOCKED ||
        flags_wording(cursor, record_field(cursor->store, record, TOUCH_STACK)) & WORDING_ATOMIC)
      cursor->halted |= lessons_learn_topic(cursor, TOPIC_ATOMICS, origin.key);
  }
}

bool atomics_is_plain(const struct cursor *cursor, uint32_t record) {
  return record_kind(cursor->store, record) == RECORD_TOUCH && local_origin(cursor, record).manner < TOUCH_ATOMIC;
}

void atomics_foresee_flags(struct cursor *cursor, int rank, struct word_list effects) {
  for (size_t i = 0; i < effects.count; i++) {
    struct effect touch = {rank, .record = effect_record(effects.items[i])};
    if (!atomics_is_plain(cursor, touch.record) || !local_origin(cursor, touch.record).key ||
        record_words(cursor->store, touch.record, TOUCH_STORES).items[0])
      continue;
    struct range_list ranges = ranges_of(cursor, touch.record);
    if (ranges.count && flags_have(cursor, rank, ranges.items[0].address))
      races_learn_flag(cursor, local_use_of_touch(cursor, touch, USE_READ, ranges));
  }
}

static bool can_be_polled(const struct use *write) {
  return use_is_atomic(write) || write->role == ROLE_CALL;
}

bool atomics_have_news(const struct cursor *cursor, int rank) {
  array_each(write, &view(cursor, rank)->remote_writes) {
    if (write->undelivered && can_be_polled(use_of(cursor, write->use))) return true;
  }
  return false;
}

// What the instruction is going to order isn't known yet. To read any of the rest would be a race.
static void acquire(struct cursor *cursor, int rank, uint32_t reader) {
  struct word_list nearby = nearby_find(cursor, use_of(cursor, reader), view(cursor, rank)->clock, true);
  words writes = {0};
  for (size_t i = 0; i < nearby.count; i++) array_push(&writes, nearby.items[i]);
  use_names_sort(cursor->model, &writes);
  array_each(use, &writes) {
    const struct remote_write *write = patches_find_write(cursor, *use);
    if (!write || !can_be_polled(use_of(cursor, *use)) ||
        !uses_overlap(cursor, use_of(cursor, reader), use_of(cursor, *use), NULL))
      continue;
    order_learn(cursor, rank, write->clock);
    if (!conflicts_concurrent(cursor, *use, view(cursor, rank)->clock).use || use_of(cursor, *use)->role != ROLE_CALL)
      continue;
    races_note_contention(cursor, use_of(cursor, *use));
    mirrors_observe(cursor, rank, *use, reader);
  }
  free(writes.items);
}

static bool leaves_value(struct cursor *cursor, struct effect touch, struct bytes data) {
  char before[WIDEST_ATOMIC];
  struct range_list ranges = ranges_of(cursor, touch.record);
  if (ranges.count != 1 || data.size > sizeof before) return false;
  regions_read(cursor, touch.rank, ranges.items[0], before);
  return !memcmp(before, data.bytes, data.size);
}

// An update that leaves the value as it was, as a try for a lock that is held does, counts as a load.
bool atomics_apply(struct cursor *cursor, struct effect touch) {
  struct range_list ranges = ranges_of(cursor, touch.record);
  enum touch_manner manner = local_origin(cursor, touch.record).manner;
  if (manner < TOUCH_ATOMIC || !mirrors_hold(cursor, touch.rank, ranges)) return false;
  flags_note(cursor, touch.rank, ranges.items[0].address);
  struct bytes data = record_bytes(cursor->store, touch.record, TOUCH_DATA);
  bool stores = data.size && !(manner == TOUCH_UPDATE && leaves_value(cursor, touch, data));
  uint32_t use = local_use_of_touch(cursor, touch, stores ? USE_ATOMIC_UPDATE : USE_ATOMIC_READ, ranges);
  if (manner == TOUCH_UPDATE || !stores) acquire(cursor, touch.rank, use);
  mirrors_sync(cursor, touch.rank);
  local_pass(cursor, use);
  if (!stores) return true;
  change(cursor, touch.rank)->failed_polls.count = 0;
  local_write(cursor, use, ranges, data, manner != TOUCH_UPDATE);
  return true;
}
