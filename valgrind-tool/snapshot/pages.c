#include "snapshot/pages.h"

#include <sys/mman.h>
#include <sys/syscall.h>

#define MOST_PAGES (1UL << 28)

enum { FEW_PAGES = 4096, CACHE_LINE = 64 };

static struct page *unused, *freed, **buckets;
static size_t count, capacity, bucket_count = 1024;

void pages_init(void) {
  capacity = base_capacity(MOST_PAGES, sizeof *unused, SHARE_PAGES);
  unused = base_reserve(0, capacity * sizeof *unused);
  buckets = base_reserve(0, 4 * capacity * sizeof(struct page *));
  // Pages are reached in no order, so that many of them would miss the TLB each time.
  base_syscall(SYS_madvise, (Addr)(unused + FEW_PAGES), (capacity - FEW_PAGES) * sizeof *unused, MADV_HUGEPAGE, 0, 0,
               0);
}

static struct page **bucket_of(hash128 hash) {
  return &buckets[(size_t)hash & (bucket_count - 1)];
}

static void link_page(struct page *page) {
  struct page **bucket = bucket_of(page->hash);
  page->next = *bucket;
  *bucket = page;
}

static void double_buckets(void) {
  size_t old_count = bucket_count;
  bucket_count *= 2;
  for (size_t i = 0; i < old_count; i++) {
    struct page *page = buckets[i];
    buckets[i] = NULL;
    for (struct page *next; page; page = next) {
      next = page->next;
      link_page(page);
    }
  }
}

static struct page *intern(const void *bytes, hash128 hash) {
  for (struct page *page = *bucket_of(hash); page; page = page->next)
    if (page->hash == hash) {
      ASSERT(page->references && (!channel->self_check || bytes_equal(page->bytes, bytes, PAGE_BYTES)));
      page->references++;
      return page;
    }
  if (++count == capacity)
    base_fail("the snapshots take more than %lu MB%s", pages_memory() >> 20, space_advice(channel->space_limit));
  if (count > bucket_count / 2) double_buckets();
  struct page *page = freed ? freed : unused++;
  ASSERT(!page->references);
  freed = page->next;
  page->hash = hash;
  page->references = 1;
  bytes_copy(page->bytes, bytes, PAGE_BYTES);
  link_page(page);
  for (size_t at = 0; freed && at < sizeof *freed; at += CACHE_LINE) __builtin_prefetch((char *)freed + at, 1);
  return page;
}

struct page *pages_intern(const void *bytes) {
  return intern(bytes, bytes_hash(bytes, PAGE_BYTES));
}

void pages_intern_several(const void *const *bytes, size_t number, struct page **pages) {
  hash128 hashes[PAGES_AT_ONCE];
  ASSERT(number <= PAGES_AT_ONCE);
  for (size_t i = 0; i < number; i++) __builtin_prefetch(bucket_of(hashes[i] = bytes_hash(bytes[i], PAGE_BYTES)));
  for (size_t i = 0; i < number; i++) __builtin_prefetch(*bucket_of(hashes[i]));
  for (size_t i = 0; i < number; i++) pages[i] = intern(bytes[i], hashes[i]);
}

void pages_release(struct page *page) {
  ASSERT(page->references);
  if (--page->references) return;
  struct page **link = bucket_of(page->hash);
  while (*link && *link != page) link = &(*link)->next;
  ASSERT(*link);
  *link = page->next;
  page->next = freed;
  freed = page;
  count--;
}

size_t pages_memory(void) {
  return count * sizeof(struct page) + bucket_count * sizeof(struct page *);
}
