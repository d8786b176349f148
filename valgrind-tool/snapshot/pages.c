// The heads of the pages lie apart from their bytes, and the index has a part of each hash: so finding, counting and
// dropping a page touch little memory.
#include "snapshot/pages.h"

#include <sys/mman.h>
#include <sys/syscall.h>

#define MOST_PAGES (1UL << 28)

enum { FEW_PAGES = 2048 };

// Of an index with linear probing, which is at most a quarter full.
struct entry {
  uint32_t tag;    // the low bits of the hash
  uint32_t number; // of the page; 0 is none
};

static struct page *pages;
static uint8_t *contents;
static struct entry *entries;
static uint32_t used = 1, freed;
static size_t count, capacity, mask = 1023;

void pages_init(void) {
  capacity = base_capacity(MOST_PAGES, sizeof *pages + PAGE_BYTES + 4 * sizeof *entries, SHARE_PAGES);
  pages = base_reserve(0, capacity * sizeof *pages);
  contents = base_reserve(0, capacity * PAGE_BYTES);
  entries = base_reserve(0, 8 * capacity * sizeof *entries);
  // Pages are reached in no order, so that many of them would miss the TLB each time.
  base_syscall(SYS_madvise, (Addr)contents + FEW_PAGES * PAGE_BYTES, (capacity - FEW_PAGES) * PAGE_BYTES, MADV_HUGEPAGE,
               0, 0, 0);
}

// The entry of the page with this hash, or the empty one that it would get.
static struct entry *entry_for(hash128 hash) {
  size_t at = (uint32_t)hash & mask;
  while (entries[at].number && (entries[at].tag != (uint32_t)hash || pages[entries[at].number].hash != hash))
    at = (at + 1) & mask;
  return &entries[at];
}

static void double_index(void) {
  bytes_fill(entries, 0, (mask + 1) * sizeof *entries);
  mask = 2 * mask + 1;
  for (uint32_t number = 1; number < used; number++)
    if (pages[number].references) *entry_for(pages[number].hash) = (struct entry){(uint32_t)pages[number].hash, number};
}

// Later entries move up into the hole, unless that lies before their own place.
static void remove_entry(size_t hole) {
  for (size_t at = (hole + 1) & mask; entries[at].number; at = (at + 1) & mask) {
    if (((at - entries[at].tag) & mask) < ((at - hole) & mask)) continue;
    entries[hole] = entries[at];
    hole = at;
  }
  entries[hole].number = 0;
}

static uint8_t *bytes_of(uint32_t number) {
  return contents + (size_t)number * PAGE_BYTES;
}

static uint32_t add(const void *bytes, hash128 hash, bool is_among_many) {
  if (++count == capacity)
    base_fail("the snapshots take more than %lu MB%s", pages_memory() >> 20, space_advice(channel->space_limit));
  uint32_t number = freed ? freed : used++;
  ASSERT(!pages[number].references);
  freed = pages[number].next_free;
  pages[number] = (struct page){hash, {bytes_of(number)}, 1};
  (is_among_many ? bytes_stream : bytes_copy)(bytes_of(number), bytes, PAGE_BYTES);
  __builtin_prefetch(&pages[freed], 1);
  for (size_t at = 0; freed && !is_among_many && at < PAGE_BYTES; at += CACHE_LINE)
    __builtin_prefetch(bytes_of(freed) + at, 1);
  return number;
}

static struct page *intern(const void *bytes, hash128 hash, bool is_among_many) {
  if (count > mask / 4) double_index();
  struct entry *entry = entry_for(hash);
  if (!entry->number) {
    *entry = (struct entry){(uint32_t)hash, add(bytes, hash, is_among_many)};
    return &pages[entry->number];
  }
  struct page *page = &pages[entry->number];
  ASSERT(page->references && (!channel->self_check || bytes_equal(page->bytes, bytes, PAGE_BYTES)));
  page->references++;
  return page;
}

struct page *pages_intern(const void *bytes) {
  return intern(bytes, bytes_hash(bytes, PAGE_BYTES), false);
}

void pages_intern_several(const void *const *bytes, size_t number, bool are_many, struct page **interned) {
  hash128 hashes[PAGES_AT_ONCE];
  ASSERT(number <= PAGES_AT_ONCE);
  for (size_t i = 0; i < number; i++) {
    hashes[i] = bytes_hash(bytes[i], PAGE_BYTES);
    __builtin_prefetch(&entries[(uint32_t)hashes[i] & mask], 1);
  }
  for (size_t i = 0; i < number; i++) interned[i] = intern(bytes[i], hashes[i], are_many);
}

bool pages_expect_release(const struct page *page) {
  if (page->references > 1) return false;
  __builtin_prefetch(&entries[(uint32_t)page->hash & mask], 1);
  return true;
}

void pages_release(struct page *page) {
  ASSERT(page->references);
  if (--page->references) return;
  const struct entry *entry = entry_for(page->hash);
  ASSERT(entry->number == page - pages);
  page->next_free = freed;
  freed = entry->number;
  remove_entry((size_t)(entry - entries));
  count--;
}

size_t pages_memory(void) {
  return count * (sizeof *pages + PAGE_BYTES) + (mask + 1) * sizeof *entries;
}
