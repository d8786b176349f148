// The contents of pages, each distinct one stored once and counted by reference.
//
// The tool's pages are smaller than the processor's: a step mostly changes a few bytes in each of a few places.
#ifndef AISLINN_TOOL_PAGES_H
#define AISLINN_TOOL_PAGES_H

#include "base/bytes.h"

enum { PAGE_BITS = 10, PAGE_BYTES = 1 << PAGE_BITS, PAGES_AT_ONCE = 16 };

struct page {
  hash128 hash;
  union {
    const uint8_t *bytes;
    uint32_t next_free; // once it has no references
  };
  size_t references;
};

void pages_init(void);

// The caller gets a reference.
struct page *pages_intern(const void *bytes);

// The same for up to PAGES_AT_ONCE, whose misses in the processor's cache then overlap. `are_many` says that
// they are part of more than the cache holds.
void pages_intern_several(const void *const *bytes, size_t number, bool are_many, struct page **interned);

// Whether its release will free it. If so, the processor fetches what that needs.
bool pages_expect_release(const struct page *page);

void pages_release(struct page *page);

size_t pages_memory(void);

#endif
