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

enum { MOST_PRIVATE = 16, CACHED_PAGES = 1024 };

struct slot {
  Addr address;
  struct page *original;
  struct slot *next;    // of the following page, if a store of the guest could reach into that
  struct page *present; // what `present` has for it, if that was found out in this seating
  uint64_t seating;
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

static uint32_t *slot_numbers; // by page: (1 + its slot's index) * AREAS + its area, or 0
static struct slot *slots[AREAS];
static uint32_t slot_counts[AREAS];

static const struct page *zeros;
static Addr boot_shadow_end = HEAP_ZONE; // of the heap whose shadow the boot has written

static uint64_t seating = 1; // counts the changes of seat

static struct slot **marked; // during the boot, the addresses of the pages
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
    Addr address = (Addr)marked[--marked_count];
    snapshots_dirty[address >> PAGE_BITS] = 0;
    if (seats_hold(address)) seats_remember(address);
    if (address < SHADOW_ZONE) continue;
    ASSERT(is_between(unshadowed(address), HEAP_ZONE, DLOPEN_ZONE));
    boot_shadow_end = most(boot_shadow_end, unshadowed(address) + PAGE_BYTES);
  }
  zeros = pages_intern((const uint8_t[PAGE_BYTES]){0});
}

__attribute__((noinline)) static void add_slot(size_t page) {
  Addr address = page << PAGE_BITS;
  int area = seats_hold(address);
  slots[area][slot_counts[area]] = (struct slot){address, .original = pages_intern((const void *)address)};
  slot_numbers[page] = ++slot_counts[area] * AREAS + area;
}

static struct slot *slot_of(size_t page) {
  if (!slot_numbers[page]) add_slot(page);
  return &slots[slot_numbers[page] % AREAS][slot_numbers[page] / AREAS - 1];
}

static void set_present(struct slot *slot, struct page *page) {
  slot->present = page ? page : slot->original;
  slot->seating = seating;
}

static struct page *page_in_tree(const struct slot *slot) {
  int area = seats_hold(slot->address);
  return tree_get(&present.trees[area], (size_t)(slot - slots[area]));
}

static inline struct page *present_page(struct slot *slot) {
  if (slot->seating != seating) set_present(slot, page_in_tree(slot));
  return slot->present;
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
  struct slot *slot = marked[marked_count++] = booted ? slot_of(page) : (struct slot *)(page << PAGE_BITS);
  if (!booted) return;
  if (address < SHADOW_ZONE) snapshots_dirty_and_public[page] = !snapshots_is_private(address);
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

// A page of shadow is written by the tool alone, and so only after it is marked.
static bool is_known_as_zeros(Addr address) {
  size_t page = address >> PAGE_BITS;
  if (!booted || address < SHADOW_ZONE || snapshots_dirty[page]) return is_pristine(address);
  if (slot_numbers[page]) return present_page(slot_of(page)) == zeros;
  return !is_between(unshadowed(address), HEAP_ZONE, boot_shadow_end);
}

size_t snapshots_find_bits(Addr start, uint8_t bits, size_t size) {
  if (size < WIDE_BYTES) return bytes_find_bits((const void *)start, bits, size);
  for (size_t done = 0, part; done < size; done += part) {
    part = part_in_page(start + done, size - done);
    size_t offset = is_known_as_zeros(start + done) ? part : bytes_find_bits((const void *)(start + done), bits, part);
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

static bool is_dirty(const struct slot *slot) {
  return snapshots_dirty[slot->address >> PAGE_BITS];
}

// A page that is marked here holds only the end of a store, which can't reach further.
static void mark_reached(void) {
  for (size_t i = 0, count = marked_count; i < count; i++) {
    struct slot *next = marked[i]->next;
    if (next && !is_dirty(next) && !holds(next, present_page(next), WIDEST_ACCESS)) snapshots_mark_page(next->address);
  }
}

// Takes the marks off a few pages. Returns how many of them have really changed, and lists these.
static size_t take_changed(size_t first, struct slot *changed[PAGES_AT_ONCE]) {
  size_t end = least(marked_count, first + PAGES_AT_ONCE), count = 0;
  for (size_t i = end; i < least(marked_count, end + PAGES_AT_ONCE); i++)
    __builtin_prefetch(present_page(marked[i])->bytes);
  for (size_t i = first; i < end; i++) {
    struct slot *slot = marked[i];
    snapshots_dirty[slot->address >> PAGE_BITS] = 0;
    if (slot->address < SHADOW_ZONE) snapshots_dirty_and_public[slot->address >> PAGE_BITS] = 0;
    if (!holds(slot, present_page(slot), PAGE_BYTES)) changed[count++] = slot;
  }
  return count;
}

static hash128 term(const struct slot *slot, const struct page *page) {
  if (page == slot->original) return 0;
  hash128 parts[] = {page->hash, slot->address};
  return bytes_hash(parts, sizeof parts);
}

static void commit(struct slot *slot, struct page *page) {
  int area = seats_hold(slot->address);
  const struct page *old = present_page(slot);
  bool original = page == slot->original;
  ASSERT(page != old); // their bytes differ, so their hashes must
  present.hash += term(slot, page) - term(slot, old);
  if (area == SEATED) present.seated_pages += (old == slot->original) - original;
  set_present(slot, page);
  if (original) pages_release(page);
  tree_set(&present.trees[area], (size_t)(slot - slots[area]), original ? NULL : page);
}

static void commit_marked(void) {
  struct slot *changed[PAGES_AT_ONCE];
  const void *bytes[PAGES_AT_ONCE];
  struct page *pages[PAGES_AT_ONCE];
  mark_reached();
  for (size_t first = 0; first < marked_count; first += PAGES_AT_ONCE) {
    size_t count = take_changed(first, changed);
    for (size_t i = 0; i < count; i++) bytes[i] = (const void *)changed[i]->address;
    pages_intern_several(bytes, count, marked_count > CACHED_PAGES, pages);
    for (size_t i = 0; i < count; i++) commit(changed[i], pages[i]);
  }
  marked_count = 0;
}

static void revert(struct slot *slot) {
  bytes_copy((void *)slot->address, present_page(slot)->bytes, PAGE_BYTES);
}

static void revert_marked(void) {
  struct slot *changed[PAGES_AT_ONCE];
  mark_reached();
  for (size_t first = 0; first < marked_count; first += PAGES_AT_ONCE)
    for (size_t i = 0, count = take_changed(first, changed); i < count; i++) revert(changed[i]);
  marked_count = 0;
}

#define EACH_SLOT(slot)                                                                                                \
  for (int area = 0; area < AREAS; area++)                                                                             \
    for (struct slot *slot = slots[area], *end = slot + slot_counts[area]; slot < end; slot++)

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
    ASSERT(!is_dirty(slot) && slot->present == (page_in_tree(slot) ?: slot->original));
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
  commit_marked();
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

static void load_page(void *area_slots, size_t index, struct page *page) {
  struct slot *slot = (struct slot *)area_slots + index;
  set_present(slot, page);
  revert(slot);
}

static const void *original_of(Addr page) {
  return slot_numbers[page >> PAGE_BITS] ? slot_of(page >> PAGE_BITS)->original->bytes : (const uint8_t *)page;
}

void snapshots_restore(uint32_t number) {
  struct snapshot *snapshot = held(number);
  revert_marked();
  fences_widen(snapshot->fences);
  seating += seats_take(snapshot->identity, most(snapshot->seated_pages, present.seated_pages), &present.trees[SEATED],
                        &snapshot->trees[SEATED], original_of);
  for (int area = 0; area < AREAS; area++)
    tree_compare(&present.trees[area], &snapshot->trees[area], load_page, slots[area]);
  release(&present);
  present = share(snapshot);
  if (channel->self_check) check_all_slots();
  fences_move(present.fences);
}

static void drop(uint32_t number, void (*release_tree)(struct tree tree)) {
  struct snapshot *snapshot = held(number);
  for (int area = 0; area < AREAS; area++) release_tree(snapshot->trees[area]);
  snapshot->is_held = false;
  free_numbers[free_count++] = number;
}

// Whether a few snapshots that stay too long could cost much memory.
static bool is_large(void) {
  enum { FEW_SLOTS = 1024 };
  return slot_counts[FIXED] + slot_counts[SEATED] > FEW_SLOTS;
}

// It is seldom still in the processor's cache, so it is fetched first, and goes with the next one.
void snapshots_release(uint32_t number) {
  static uint32_t parting = NO_SNAPSHOT;
  ASSERT(number < snapshot_count);
  if (parting != NO_SNAPSHOT) drop(parting, tree_release_soon);
  parting = NO_SNAPSHOT;
  tree_carry_on();
  if (is_large()) {
    drop(number, tree_release);
    return;
  }
  parting = number;
  __builtin_prefetch(&snapshots[number].trees, 1);
  __builtin_prefetch(&snapshots[number].is_held, 1);
}

void snapshots_each_changed(void (*visit)(Addr page)) {
  EACH_SLOT(slot) {
    if (is_dirty(slot) || present_page(slot) != slot->original) visit(slot->address);
  }
}

struct comparison {
  struct slot *slots;
  stretch_visitor *visit;
};

static void compare_page(void *context, size_t index, struct page *page) {
  const struct comparison *comparison = context;
  struct slot *slot = comparison->slots + index;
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
