// The shadow tells one owner from several. How many there are beyond two is kept by page: as one number for all its
// bytes that have several, or else as an array. An array goes as soon as one number will do, so that equal ownership
// is equal state.
#include "memory/owned.h"

#include "memory/kept.h"
#include "rank/rank.h"
#include "rank/shadow.h"
#include "snapshot/snapshots.h"

struct surplus {
  uint64_t is_array : 1;
  uint64_t value : 63; // the number, or the address of PAGE_BYTES of them as uint64_t
};

_Static_assert((SHADOW_ZONE >> PAGE_BITS) * sizeof(struct surplus) <= SURPLUS_SIZE, "each page needs an entry");

static struct surplus *surplus_of(Addr address) {
  return (struct surplus *)SURPLUS_START + (address >> PAGE_BITS);
}

static uint64_t *array_of(struct surplus surplus) {
  return (uint64_t *)(Addr)surplus.value;
}

static bool is_shared(Addr address) {
  return *shadow_of(address) & SHADOW_OWNED_TWICE;
}

static bool has_shared(Addr start, Addr end) {
  return shadow_find(start, SHADOW_OWNED_TWICE, end - start) < end - start;
}

uint64_t owned_count(Addr address) {
  if (!is_shared(address)) return !!(*shadow_of(address) & SHADOW_OWNED);
  struct surplus surplus = *surplus_of(address);
  return 2 + (surplus.is_array ? array_of(surplus)[address % PAGE_BYTES] : surplus.value);
}

// The range lies in one page, as in the functions below.
static void set_surplus(Addr start, Addr end, uint64_t value) {
  struct surplus *surplus = surplus_of(start);
  Addr page = start & -PAGE_BYTES;
  if (!surplus->is_array) {
    if (surplus->value == value) return;
    if (!has_shared(page, start) && !has_shared(end, page + PAGE_BYTES)) {
      EDIT(*surplus).value = value;
      return;
    }
    uint64_t *array = kept_allocate(PAGE_BYTES * sizeof *array);
    for (size_t i = 0; i < PAGE_BYTES; i++) array[i] = is_shared(page + i) ? surplus->value : 0;
    EDIT(*surplus) = (struct surplus){true, (Addr)array};
  }
  uint64_t *changed = snapshots_edit(array_of(*surplus) + (start - page), (end - start) * sizeof *changed);
  for (size_t i = 0; i < end - start; i++) changed[i] = value;
}

// An array holds 0 for the bytes that aren't shared, and so does the number of a page without any.
static void simplify(Addr page) {
  struct surplus *surplus = surplus_of(page);
  if (!surplus->value) return;
  size_t first = shadow_find(page, SHADOW_OWNED_TWICE, PAGE_BYTES);
  if (!surplus->is_array && first < PAGE_BYTES) return;
  uint64_t *array = surplus->is_array ? array_of(*surplus) : NULL,
           value = array && first < PAGE_BYTES ? array[first] : 0;
  for (size_t i = first; array && i < PAGE_BYTES; i++)
    if (array[i] != value && is_shared(page + i)) return;
  kept_free(array);
  EDIT(*surplus) = (struct surplus){.value = value};
}

static void set_count(Addr start, Addr end, uint64_t count) {
  uint8_t bits = (count >= 1 ? SHADOW_OWNED : 0) | (count >= 2 ? SHADOW_OWNED_TWICE : 0);
  if (count >= 2 || (is_shared(start) && surplus_of(start)->is_array)) set_surplus(start, end, most(count, 2) - 2);
  shadow_change(start, end - start, SHADOW_OWNED | SHADOW_OWNED_TWICE, bits);
}

// The end of the bytes that have as many owners as the first.
static Addr run_end(Addr start, Addr end) {
  if (!surplus_of(start)->is_array && bytes_all(shadow_of(start), *shadow_of(start), end - start)) return end;
  uint64_t count = owned_count(start);
  while (start < end && owned_count(start) == count) start++;
  return start;
}

static void count_owner(Addr start, size_t size, int change) {
  for (Addr at = start, end = start + size; at < end;) {
    Addr page = at & -PAGE_BYTES, page_end = least(end, page + PAGE_BYTES);
    for (Addr next; at < page_end; at = next) {
      next = run_end(at, page_end);
      uint64_t count = owned_count(at);
      ASSERT(count || change > 0);
      set_count(at, next, count + change);
    }
    simplify(page);
  }
}

void owned_add(Addr start, size_t size, bool exclusive) {
  bool is_free = shadow_find(start, SHADOW_OWNED, size) == size;
  if (!is_free) count_owner(start, size, 1);
  if (is_free || exclusive) shadow_change(start, size, 0, SHADOW_OWNED | (exclusive ? SHADOW_EXCLUSIVE : 0));
}

bool owned_remove(Addr start, size_t size, bool exclusive) {
  if (!has_shared(start, start + size)) {
    shadow_change(start, size, SHADOW_OWNED | SHADOW_EXCLUSIVE, 0);
    return false;
  }
  count_owner(start, size, -1);
  if (exclusive) shadow_change(start, size, SHADOW_EXCLUSIVE, 0);
  return exclusive;
}
