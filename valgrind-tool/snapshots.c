// A page gets a slot in the trees when it is first written. Workers number their slots differently, so the hash is a
// sum over the changed pages, in which only their addresses and contents count.
#include "snapshots.h"

#include <sys/mman.h>

#include "machine.h"
#include "rank.h"
#include "seats.h"

#define PAGE_COUNT (ZONES_END >> PAGE_BITS)
#define MOST_SNAPSHOTS (1UL << 28)
#define HEAP_START (16UL << 20)

struct slot {
  Addr address;
  struct page *original, *present; // the latter as of the last snapshot or restoration
  struct slot *next;               // of the following page, once a store of the guest could reach into that
};

struct snapshot {
  hash128 hash;
  struct tree tree;
  uint32_t changed_pages;
  struct start_reply identity;
};

uint8_t snapshots_dirty[PAGE_COUNT];

static uint32_t *slot_numbers; // by page; slot 0 isn't used
static struct slot *slots;
static uint32_t slot_count = 1;

static uint32_t *marked; // pages
static size_t marked_count;

static struct snapshot present, *snapshots;
static uint32_t *free_numbers;
static uint32_t snapshot_count, free_count;

void snapshots_init(void) {
  pages_init();
  tree_init();
  slot_numbers = base_reserve(0, PAGE_COUNT * sizeof *slot_numbers);
  slots = base_reserve(0, PAGE_COUNT * sizeof *slots);
  marked = base_reserve(0, PAGE_COUNT * sizeof *marked);
  snapshots = base_reserve(0, MOST_SNAPSHOTS * sizeof *snapshots);
  free_numbers = base_reserve(0, MOST_SNAPSHOTS * sizeof *free_numbers);
}

void snapshots_boot(void) {
  while (marked_count) snapshots_dirty[marked[--marked_count]] = 0;
}

static struct slot *slot_of(size_t page) {
  if (!slot_numbers[page]) {
    struct page *original = pages_intern((const void *)(page << PAGE_BITS));
    slots[slot_count] = (struct slot){page << PAGE_BITS, original, original, NULL};
    slot_numbers[page] = slot_count++;
  }
  return &slots[slot_numbers[page]];
}

static bool guest_can_write(Addr address) {
  if (address >= SHADOW_ZONE || is_between(address, STATE_ZONE, LIBRARY_ZONE)) return false;
  return is_between(address, LIBRARY_ZONE, DLOPEN_ZONE) || VG_(am_is_valid_for_client)(address, 1, PROT_WRITE);
}

// A store of the guest is marked by its first byte alone, so the start of the next page has to be watched too.
void snapshots_mark_page(Addr address) {
  size_t page = address >> PAGE_BITS;
  if (snapshots_dirty[page]) return;
  snapshots_dirty[page] = 1;
  marked[marked_count++] = (uint32_t)page;
  if (!booted) return;
  struct slot *slot = slot_of(page);
  if (!slot->next && guest_can_write(slot->address + PAGE_BYTES)) slot->next = slot_of(page + 1);
}

void snapshots_watch(Addr start, size_t size) {
  for (Addr address = start; address < start + size; address += PAGE_BYTES) slot_of(address >> PAGE_BITS);
}

static size_t part_in_page(Addr start, size_t size) {
  return least(size, PAGE_BYTES - start % PAGE_BYTES);
}

// The boot writes only to the very start of the heap and its shadow, and every later write gives its page a slot.
static bool is_pristine(Addr address) {
  return booted && !slot_numbers[address >> PAGE_BITS] &&
         is_between(address % SHADOW_ZONE, HEAP_ZONE + HEAP_START, DLOPEN_ZONE);
}

void snapshots_fill(Addr start, uint8_t byte, size_t size) {
  for (size_t part; size; start += part, size -= part) {
    part = part_in_page(start, size);
    if (!byte && is_pristine(start)) continue;
    if (snapshots_dirty[start >> PAGE_BITS] || !bytes_all((void *)start, byte, part))
      bytes_fill(snapshots_edit((void *)start, part), byte, part);
  }
}

void snapshots_copy(Addr to, Addr from, size_t size) {
  for (size_t part; size; to += part, from += part, size -= part) {
    part = part_in_page(to, size);
    if (snapshots_dirty[to >> PAGE_BITS] || !bytes_equal((void *)to, (void *)from, part))
      bytes_copy(snapshots_edit((void *)to, part), (void *)from, part);
  }
}

static bool is_unchanged(const struct slot *slot, size_t size) {
  return bytes_equal((const void *)slot->address, slot->present->bytes, size);
}

static void settle_marked(void (*settle)(struct slot *slot)) {
  for (size_t i = 0; i < marked_count; i++) {
    const struct slot *next = slots[slot_numbers[marked[i]]].next;
    if (next && !snapshots_dirty[marked[i] + 1] && !is_unchanged(next, WIDEST_ACCESS))
      snapshots_mark_page(next->address);
  }
  for (size_t i = 0; i < marked_count; i++) {
    struct slot *slot = &slots[slot_numbers[marked[i]]];
    if (!is_unchanged(slot, PAGE_BYTES)) settle(slot);
    snapshots_dirty[marked[i]] = 0;
  }
  marked_count = 0;
}

static hash128 term(const struct slot *slot) {
  if (slot->present == slot->original) return 0;
  hash128 parts[] = {slot->present->hash, slot->address};
  return bytes_hash(parts, sizeof parts);
}

static void commit(struct slot *slot) {
  present.hash -= term(slot);
  present.changed_pages -= slot->present != slot->original;
  slot->present = pages_intern((const void *)slot->address);
  present.hash += term(slot);
  bool original = slot->present == slot->original;
  present.changed_pages += !original;
  if (original) pages_release(slot->present);
  tree_set(&present.tree, (size_t)(slot - slots), original ? NULL : slot->present);
}

static void revert(struct slot *slot) {
  bytes_copy((void *)slot->address, slot->present->bytes, PAGE_BYTES);
}

static void check_all_slots(void) {
  hash128 sum = 0;
  for (const struct slot *slot = slots + 1; slot < slots + slot_count; slot++) {
    if (!is_unchanged(slot, PAGE_BYTES)) base_fail("self-check: the page at %#lx changed unnoticed", slot->address);
    sum += term(slot);
  }
  if (sum != present.hash) base_fail("self-check: the hash has drifted from the pages");
}

static struct snapshot share(const struct snapshot *snapshot) {
  tree_share(snapshot->tree);
  return *snapshot;
}

uint32_t snapshots_take(hash128 *hash) {
  settle_marked(commit);
  if (channel->self_check) check_all_slots();
  if (snapshot_count == MOST_SNAPSHOTS) base_fail("there are more than %lu snapshots", MOST_SNAPSHOTS);
  uint32_t number = free_count ? free_numbers[--free_count] : snapshot_count++;
  present.identity = rank->identity;
  snapshots[number] = share(&present);
  *hash = present.hash;
  return number;
}

static void load_page(size_t number, struct page *page) {
  struct slot *slot = &slots[number];
  slot->present = page ? page : slot->original;
  revert(slot);
}

static void load_outside_heap(size_t number, struct page *page) {
  struct slot *slot = &slots[number];
  slot->present = page ? page : slot->original;
  if (!is_between(slot->address, HEAP_ZONE, DLOPEN_ZONE)) revert(slot);
}

static void load_in_heap(size_t number, struct page *page) {
  if (is_between(slots[number].address, HEAP_ZONE, DLOPEN_ZONE)) load_page(number, page);
}

void snapshots_restore(uint32_t number) {
  struct snapshot *snapshot = &snapshots[number];
  settle_marked(revert);
  struct tree in_heap = tree_share(present.tree);
  unsigned seat =
      seats_choose(snapshot->identity.rank, snapshot->identity.size, snapshot->changed_pages, present.changed_pages);
  bool moved = seats_change(seat, &in_heap);
  tree_compare(&present.tree, &snapshot->tree, moved ? load_outside_heap : load_page);
  if (moved) tree_compare(&in_heap, &snapshot->tree, load_in_heap);
  tree_release(in_heap);
  tree_release(present.tree);
  present = share(snapshot);
  if (channel->self_check) check_all_slots();
}

void snapshots_release(uint32_t number) {
  tree_release(snapshots[number].tree);
  free_numbers[free_count++] = number;
}

void snapshots_each_changed(void (*visit)(Addr page)) {
  for (uint32_t number = 1, count = slot_count; number < count; number++) {
    const struct slot *slot = &slots[number];
    if (snapshots_dirty[slot->address >> PAGE_BITS] || slot->present != slot->original) visit(slot->address);
  }
}

size_t snapshots_memory(void) {
  return pages_memory() + tree_memory() + (snapshot_count - free_count) * sizeof *snapshots;
}
