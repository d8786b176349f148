#include "step/touches.h"

#include "protocol/windows.h"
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
};

static struct touch *touches;
static size_t count, room;
static size_t early_count, early_offset;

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
  touches[count++] = (struct touch){{start, size}, stack, store};
}

// After a store, a load of the same byte can conflict with nothing more.
void touches_note(Addr start, size_t size, bool store) {
  uint8_t bit = store ? SHADOW_TRACK_STORE : SHADOW_TRACK_LOAD;
  const uint8_t *shadow = shadow_of(start);
  tracked_settle(start, size);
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
  emit_all(touches, early);
  if (early && early_offset < middle) output_rotate(early_offset, middle);
  emit_all(touches + early, total - early);
}
