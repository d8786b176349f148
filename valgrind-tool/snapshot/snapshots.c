// A page gets a slot in the trees when it is first written. Workers number their slots differently, so the hash is a
// sum over the changed pages, in which only their addresses and contents count.
#include "snapshot/snapshots.h"

#include <sys/mman.h>

#include "amd64/machine.h"
#include "snapshot/seats.h"

#define PAGE_COUNT (ZONES_END >> PAGE_BITS)
#define MOST_SNAPSHOTS (1UL << 28)
#define HEAP_START (16UL << 20)

// The pages that change with the seat (seats.h) have slots and a tree of their own.
enum { FIXED, SEATED, AREAS };

enum { MOST_PRIVATE = 16 };

struct slot {
  Addr address;
  struct page *original;
  struct slot *next; // of the following page, if a store of the guest could reach into that
};

struct snapshot {
  hash128 hash;
  struct tree trees[AREAS];
  uint32_t seated_pages; // that have changed
  struct start_reply identity;
  struct fences fences;
  bool is_held; // taken, and not yet released
};

bool booted;
uint8_t snapshots_dirty[PAGE_COUNT], snapshots_dirty_and_public[PAGE_COUNT];

static struct { Addr start, end; } private_ranges[MOST_PRIVATE];
static size_t private_count;

static uint32_t *slot_numbers; // by page: 1 + its slot's index, or 0
static struct slot *slots[AREAS];
static uint32_t slot_counts[AREAS];

static uint32_t *marked; // pages
static size_t marked_count;

static struct snapshot present, *snapshots; // the former as of the last snapshot or restoration
static uint32_t *free_numbers;
static uint32_t snapshot_count, free_count;
static size_t capacity;

void snapshots_init(void) {
  fences_init();
  pages_init();
  tree_init();
  slot_numbers = base_reserve(0, PAGE_COUNT * sizeof *slot_numbers);
  size_t mappable = least(PAGE_COUNT, channel->space_limit >> PAGE_BITS);
  for (int area = 0; area < AREAS; area++) slots[area] = base_reserve(0, mappable * sizeof(struct slot));
  marked = base_reserve(0, mappable * sizeof *marked);
  capacity = base_capacity(MOST_SNAPSHOTS, sizeof *snapshots + sizeof *free_numbers, SHARE_TABLE);
  snapshots = base_reserve(0, capacity * sizeof *snapshots);
  free_numbers = base_reserve(0, capacity * sizeof *free_numbers);
}

void snapshots_make_private(Addr start, Addr end) {
  ASSERT(private_count < MOST_PRIVATE && end <= STATE_ZONE);
  private_ranges[private_count].start = start & -PAGE_BYTES;
  private_ranges[private_count++].end = round_up(end, PAGE_BYTES);
}

bool snapshots_has_private(Addr start, size_t size) {
  for (size_t i = 0; start < STATE_ZONE && i < private_count; i++)
    if (start < private_ranges[i].end && start + size > private_ranges[i].start) return true;
  return false;
}

void snapshots_boot(void) {
  ASSERT(!booted);
  booted = true;
  seats_choose_statics();
  while (marked_count) {
    Addr page = marked[--marked_count];
    snapshots_dirty[page] = 0;
    if (seats_hold(page << PAGE_BITS)) seats_remember(page << PAGE_BITS);
  }
}

static struct slot *slot_of(size_t page) {
  Addr address = page << PAGE_BITS;
  int area = seats_hold(address);
  if (!slot_numbers[page]) {
    slots[area][slot_counts[area]] = (struct slot){address, pages_intern((const void *)address), NULL};
    slot_numbers[page] = ++slot_counts[area];
  }
  return &slots[area][slot_numbers[page] - 1];
}

static struct page *present_page(const struct slot *slot) {
  int area = seats_hold(slot->address);
  struct page *page = tree_get(&present.trees[area], (size_t)(slot - slots[area]));
  return page ? page : slot->original;
}

static bool guest_can_write(Addr address) {
  if (address >= SHADOW_ZONE || is_between(address, STATE_ZONE, LIBRARY_ZONE)) return false;
  return is_between(address, LIBRARY_ZONE, DLOPEN_ZONE) || VG_(am_is_valid_for_client)(address, 1, PROT_WRITE);
}

// A store of the guest is marked by its first byte alone, so the start of the next page has to be watched too.
void snapshots_mark_page(Addr address) {
  size_t page = address >> PAGE_BITS;
  ASSERT(page < PAGE_COUNT);
  if (snapshots_dirty[page]) return;
  snapshots_dirty[page] = 1;
  marked[marked_count++] = (uint32_t)page;
  if (!booted) return;
  if (address < SHADOW_ZONE) snapshots_dirty_and_public[page] = !snapshots_is_private(address);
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
         is_between(unshadowed(address), HEAP_ZONE + HEAP_START, DLOPEN_ZONE);
}

size_t snapshots_find_bits(Addr start, uint8_t bits, size_t size) {
  if (size <= PAGE_BYTES) return bytes_find_bits((const void *)start, bits, size);
  for (size_t done = 0, part; done < size; done += part) {
    part = part_in_page(start + done, size - done);
    size_t offset = is_pristine(start + done) ? part : bytes_find_bits((const void *)(start + done), bits, part);
    if (offset < part) return done + offset;
  }
  return size;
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

static bool holds(const struct slot *slot, const struct page *page, size_t size) {
  return bytes_equal((const void *)slot->address, page->bytes, size);
}

// Takes the marks off. Returns how many of the pages have really changed, and leaves these at the start of `marked`.
static size_t settle_marked(void) {
  size_t changed = 0;
  for (size_t i = 0; i < marked_count; i++) {
    const struct slot *next = slot_of(marked[i])->next;
    if (next && !snapshots_dirty[marked[i] + 1] && !holds(next, present_page(next), WIDEST_ACCESS))
      snapshots_mark_page(next->address);
  }
  for (size_t i = 0; i < marked_count; i++) {
    const struct slot *slot = slot_of(marked[i]);
    snapshots_dirty[marked[i]] = 0;
    if (slot->address < SHADOW_ZONE) snapshots_dirty_and_public[marked[i]] = 0;
    if (!holds(slot, present_page(slot), PAGE_BYTES)) marked[changed++] = marked[i];
  }
  marked_count = 0;
  return changed;
}

static hash128 term(const struct slot *slot, const struct page *page) {
  if (page == slot->original) return 0;
  hash128 parts[] = {page->hash, slot->address};
  return bytes_hash(parts, sizeof parts);
}

static void commit(const struct slot *slot, struct page *page) {
  int area = seats_hold(slot->address);
  const struct page *old = present_page(slot);
  bool original = page == slot->original;
  ASSERT(page != old); // their bytes differ, so their hashes must
  present.hash += term(slot, page) - term(slot, old);
  if (area == SEATED) present.seated_pages += (old == slot->original) - original;
  if (original) pages_release(page);
  tree_set(&present.trees[area], (size_t)(slot - slots[area]), original ? NULL : page);
}

static void commit_several(const uint32_t *changed, size_t count) {
  const void *bytes[PAGES_AT_ONCE];
  struct page *pages[PAGES_AT_ONCE];
  for (size_t i = 0; i < count; i++) bytes[i] = (const void *)((Addr)changed[i] << PAGE_BITS);
  pages_intern_several(bytes, count, pages);
  for (size_t i = 0; i < count; i++) commit(slot_of(changed[i]), pages[i]);
}

static void revert(const struct slot *slot, const struct page *old) {
  bytes_copy((void *)slot->address, old->bytes, PAGE_BYTES);
}

#define EACH_SLOT(slot)                                                                                                \
  for (int area = 0; area < AREAS; area++)                                                                             \
    for (const struct slot *slot = slots[area], *end = slot + slot_counts[area]; slot < end; slot++)

static _Noreturn void report_unmarked(const struct slot *slot) {
  char condition[sizeof "the page at 0x0123456789abcdef is marked before it changes"];
  VG_(sprintf)(condition, "the page at %#lx is marked before it changes", slot->address);
  base_break(condition, __FILE__, __LINE__);
}

static void check_all_slots(void) {
  fences_move(FENCES_OPEN);
  hash128 sum = 0;
  uint32_t seated_pages = 0;
  EACH_SLOT(slot) {
    if (!holds(slot, present_page(slot), PAGE_BYTES)) report_unmarked(slot);
    ASSERT(!snapshots_dirty[slot->address >> PAGE_BITS]);
    seated_pages += area == SEATED && present_page(slot) != slot->original;
    sum += term(slot, present_page(slot));
  }
  ASSERT(sum == present.hash && seated_pages == present.seated_pages);
}

static struct snapshot share(const struct snapshot *snapshot) {
  for (int area = 0; area < AREAS; area++) tree_retain(snapshot->trees[area]);
  return *snapshot;
}

static void release(const struct snapshot *snapshot) {
  for (int area = 0; area < AREAS; area++) tree_release(snapshot->trees[area]);
}

uint32_t snapshots_take(struct start_reply identity, struct fences fences, hash128 *hash) {
  for (size_t i = 0, changed = settle_marked(); i < changed; i += PAGES_AT_ONCE)
    commit_several(marked + i, least(changed - i, PAGES_AT_ONCE));
  if (channel->self_check) check_all_slots();
  if (snapshot_count == capacity)
    base_fail("there are more than %lu snapshots%s", capacity, space_advice(channel->space_limit));
  uint32_t number = free_count ? free_numbers[--free_count] : snapshot_count++;
  present.identity = identity;
  present.fences = fences;
  ASSERT(!snapshots[number].is_held);
  snapshots[number] = share(&present);
  snapshots[number].is_held = true;
  *hash = present.hash;
  return number;
}

static struct snapshot *held(uint32_t number) {
  ASSERT(number < snapshot_count && snapshots[number].is_held);
  return &snapshots[number];
}

static void load_page(const void *area_slots, size_t index, const struct page *page) {
  const struct slot *slot = (const struct slot *)area_slots + index;
  revert(slot, page ? page : slot->original);
}

static const void *original_of(Addr page) {
  return slot_numbers[page >> PAGE_BITS] ? slot_of(page >> PAGE_BITS)->original->bytes : (const uint8_t *)page;
}

void snapshots_restore(uint32_t number) {
  struct snapshot *snapshot = held(number);
  for (size_t i = 0, changed = settle_marked(); i < changed; i++)
    revert(slot_of(marked[i]), present_page(slot_of(marked[i])));
  fences_widen(snapshot->fences);
  seats_take(snapshot->identity, most(snapshot->seated_pages, present.seated_pages), &present.trees[SEATED],
             &snapshot->trees[SEATED], original_of);
  for (int area = 0; area < AREAS; area++)
    tree_compare(&present.trees[area], &snapshot->trees[area], load_page, slots[area]);
  release(&present);
  present = share(snapshot);
  if (channel->self_check) check_all_slots();
  fences_move(present.fences);
}

void snapshots_release(uint32_t number) {
  release(held(number));
  snapshots[number].is_held = false;
  free_numbers[free_count++] = number;
}

void snapshots_each_changed(void (*visit)(Addr page)) {
  EACH_SLOT(slot) {
    if (snapshots_dirty[slot->address >> PAGE_BITS] || present_page(slot) != slot->original) visit(slot->address);
  }
}

struct comparison {
  const struct slot *slots;
  stretch_visitor *visit;
};

static void compare_page(const void *context, size_t index, const struct page *page) {
  const struct comparison *comparison = context;
  const struct slot *slot = comparison->slots + index;
  const uint8_t *own = present_page(slot)->bytes, *other = (page ? page : slot->original)->bytes;
  for (size_t start = 0, end = 0; slot->address < SHADOW_ZONE && start < PAGE_BYTES; end = start = end + 1) {
    while (end < PAGE_BYTES && own[end] != other[end]) end++;
    if (end > start) comparison->visit(slot->address + start, end - start);
  }
}

void snapshots_each_difference(uint32_t other, stretch_visitor *visit) {
  for (int area = 0; area < AREAS; area++)
    tree_compare(&present.trees[area], &held(other)->trees[area], compare_page,
                 &(struct comparison){slots[area], visit});
}

size_t snapshots_memory(void) {
  return pages_memory() + tree_memory() + (snapshot_count - free_count) * sizeof *snapshots;
}
