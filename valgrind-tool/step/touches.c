#include "step/touches.h"

#include "amd64/machine.h"
#include "protocol/windows.h"
#include "rank/keys.h"
#include "rank/shadow.h"
#include "rank/tracked.h"
#include "snapshot/snapshots.h"
#include "step/output.h"
#include "step/stacks.h"

enum { RECENT = 8 };

struct touch {
  struct range range;
  uint64_t stack;
  uint32_t stores;
  struct touch_origin origin;
};

static struct touch *touches;
static size_t count, room;
static size_t early_count, early_offset;
static Addr atomic_pc; // of the instruction that the step began with, until its touches are reported
static uint64_t atomic_step;

static struct touch_origin origin_of(Addr pc) {
  if (!rank->mirrors) return (struct touch_origin){0};
  return (struct touch_origin){keys_of(pc), machine_is_locked((const uint8_t *)pc) ? TOUCH_LOCKED : TOUCH_PLAIN};
}

// A loop's touches join into one, even if it makes a few kinds of them in turn.
static void add(Addr start, size_t size, bool store) {
  uint64_t stack = stacks_remember();
  for (size_t i = count; i > early_count && i + RECENT > count; i--) {
    struct range *range = &touches[i - 1].range;
    if (touches[i - 1].stack != stack || touches[i - 1].stores != store) continue;
    if (range_end(*range) != start && start + size != range->address) continue;
    *range = (struct range){least(range->address, start), range->size + size};
    return;
  }
  if (count == room) touches = VG_(realloc)("aislinn.touches", touches, (room = 2 * room + 64) * sizeof *touches);
  touches[count++] = (struct touch){{start, size}, stack, store, origin_of(machine_pc())};
}

void touches_expect_atomic(void) {
  ASSERT(!count);
  atomic_pc = machine_pc();
  atomic_step = stacks_step();
}

// The shadow keeps its marks, so that a plain access to the same bytes is noted after it. An update loads first.
static void note_atomic(Addr start, size_t size, bool store) {
  if (tracked_find(start, size) == size) return;
  bool updates = store && (count || machine_is_locked((const uint8_t *)atomic_pc));
  count = 0;
  add(start, size, store);
  touches->origin.manner = updates ? TOUCH_UPDATE : TOUCH_ATOMIC;
}

size_t touches_small_loads(struct small_load *loads, size_t most) {
  size_t found = 0;
  for (const struct touch *touch = touches; touch < touches + count; touch++) {
    if (touch->stores && touch->origin.manner != TOUCH_LOCKED) continue;
    if (touch->range.size > sizeof(uint64_t) || found == most) return 0;
    loads[found++] = (struct small_load){touch->range.address, touch->origin.key};
  }
  return found;
}

// After a store, a load of the same byte can conflict with nothing more.
void touches_note(Addr start, size_t size, bool store) {
  uint8_t bit = store ? SHADOW_TRACK_STORE : SHADOW_TRACK_LOAD;
  const uint8_t *shadow = shadow_of(start);
  tracked_settle(start, size);
  if (atomic_pc && atomic_step == stacks_step() && atomic_pc == machine_pc()) {
    note_atomic(start, size, store);
    return;
  }
  if (atomic_pc) touches_report();
  for (size_t first = 0, end; (first += shadow_find(start + first, bit, size - first)) < size; first = end) {
    for (end = first; end < size && shadow[end] & bit;) end++;
    shadow_change(start + first, end - first, bit | SHADOW_TRACK_LOAD, 0);
    add(start + first, end - first, store);
  }
}

void touches_precede(size_t record) {
  early_count = count;
  early_offset = record;
}

static Int compare_touches(const void *first, const void *second) {
  const struct touch *left = first, *right = second;
  if (left->stores != right->stores) return left->stores < right->stores ? -1 : 1;
  if (left->stack != right->stack) return left->stack < right->stack ? -1 : 1;
  return (left->range.address > right->range.address) - (left->range.address < right->range.address);
}

// They have one stack and kind, and are sorted.
static void emit(struct touch *run, size_t length) {
  size_t last = 0;
  for (size_t i = 1; i < length; i++) {
    if (range_end(run[last].range) == run[i].range.address)
      run[last].range.size += run[i].range.size;
    else
      run[++last] = run[i];
  }
  output_record(RECORD_TOUCH);
  output_field(&run->stores, sizeof run->stores);
  stacks_add_field(run->stack);
  output_field(NULL, 0);
  for (size_t i = 0; i <= last; i++) output_append(&run[i].range, sizeof run[i].range);
  output_field(NULL, 0);
  for (size_t i = 0; i <= last; i++) {
    if (run->stores) output_append((const void *)run[i].range.address, run[i].range.size);
    shadow_change(run[i].range.address, run[i].range.size, 0, SHADOW_TRACKED);
  }
  if (run->origin.key) output_field(&run->origin, sizeof run->origin);
}

static void emit_all(struct touch *list, size_t length) {
  if (length > 1) VG_(ssort)(list, length, sizeof *list, compare_touches);
  for (size_t first = 0, end = 0; first < length; first = end) {
    while (end < length && list[end].stack == list[first].stack && list[end].stores == list[first].stores) end++;
    emit(list + first, end - first);
  }
}

void touches_report(void) {
  size_t total = count, early = early_count, middle = output_size();
  count = early_count = 0;
  atomic_pc = 0;
  if (!total) return;
  emit_all(touches, early);
  if (early && early_offset < middle) output_rotate(early_offset, middle);
  emit_all(touches + early, total - early);
}
