#include "touches.h"

#include "output.h"
#include "shadow.h"
#include "snapshots.h"
#include "stacks.h"

enum { RECENT = 8 };

struct touch {
  struct touch_head head;
  uint64_t stack;
};

static struct touch *touches;
static size_t count, room;
static size_t early_count, early_offset;

// A loop's touches join into one, even if it makes a few kinds of them in turn.
static void add(Addr start, size_t size, bool store) {
  uint64_t stack = stacks_remember();
  for (size_t i = count; i > early_count && i + RECENT > count; i--) {
    struct touch_head *head = &touches[i - 1].head;
    if (touches[i - 1].stack != stack || head->is_store != store) continue;
    if (head->address + head->size != start && start + size != head->address) continue;
    *head = (struct touch_head){least(head->address, start), head->size + size, store};
    return;
  }
  if (count == room) touches = VG_(realloc)("aislinn.touches", touches, (room = 2 * room + 64) * sizeof *touches);
  touches[count++] = (struct touch){{start, size, store}, stack};
}

// After a store, a load of the same byte can conflict with nothing more.
void touches_note(Addr start, size_t size, bool store) {
  uint8_t bit = store ? SHADOW_TRACK_STORE : SHADOW_TRACK_LOAD;
  const uint8_t *shadow = shadow_of(start);
  for (size_t first = 0, end; (first += bytes_find_bits(shadow + first, bit, size - first)) < size; first = end) {
    for (end = first; end < size && shadow[end] & bit;) end++;
    shadow_change(start + first, end - first, bit | SHADOW_TRACK_LOAD, 0);
    add(start + first, end - first, store);
  }
}

void touches_precede(size_t record) {
  early_count = count;
  early_offset = record;
}

static void emit(const struct touch *touch) {
  output_record(RECORD_TOUCH);
  output_field(&touch->head, sizeof touch->head);
  stacks_add_field(touch->stack);
  if (touch->head.is_store) output_field((const void *)touch->head.address, touch->head.size);
  shadow_change(touch->head.address, touch->head.size, 0, SHADOW_TRACKED);
}

void touches_report(void) {
  size_t total = count, early = early_count, middle = output_size();
  count = early_count = 0;
  for (size_t i = 0; i < early; i++) emit(&touches[i]);
  if (early && early_offset < middle) output_rotate(early_offset, middle);
  for (size_t i = early; i < total; i++) emit(&touches[i]);
}
