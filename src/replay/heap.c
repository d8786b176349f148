#include "replay/heap.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "replay/replay.h"
#include "world/fill.h"

// Each guarded block takes two of the 65,530 mappings that Linux allows by default.
enum { PAGE = 4096, MOST_LIVE = 20000 };
#define LARGEST_ZONE ((size_t)1 << 40)

void *__libc_malloc(size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static struct {
  char *zone, *unused; // no part of it is used twice
  size_t zone_size, size, span, live;
  bool at_start;
} guarded;

static long room; // what is left below the limit
static bool is_limited;
static size_t (*usable_size)(void *block); // the C library's

void heap_start(const char *guard, const char *limit) {
  usable_size = dlsym(RTLD_NEXT, "malloc_usable_size");
  is_limited = limit;
  room = limit ? atol(limit) : 0;
  __libc_free(__libc_malloc(1)); // it draws random bytes once, which must not be the rank's
  if (!guard) return;
  char *offset;
  guarded.size = strtoul(guard, &offset, 10);
  guarded.at_start = strtol(offset, NULL, 10) < 0;
  guarded.span = (guarded.size + PAGE - 1) / PAGE * PAGE;
  struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &space);
  guarded.zone_size = space.rlim_cur / 4 < LARGEST_ZONE ? space.rlim_cur / 4 : LARGEST_ZONE;
  char *zone = mmap(NULL, guarded.zone_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (zone != MAP_FAILED) guarded.unused = (guarded.zone = zone) + PAGE;
}

static bool is_guarded(const void *block) {
  return guarded.zone && (uintptr_t)block - (uintptr_t)guarded.zone < guarded.zone_size;
}

// NULL if it is not to be guarded. A block that ends with its page is aligned as its size is, which suits any array.
static void *allocate_guarded(size_t size) {
  if (!guarded.zone || size != guarded.size || guarded.live == MOST_LIVE) return NULL;
  char *pages = guarded.unused;
  if (!is_guarded(pages + guarded.span + PAGE) || mprotect(pages, guarded.span, PROT_READ | PROT_WRITE)) return NULL;
  guarded.unused += guarded.span + PAGE;
  guarded.live++;
  return guarded.at_start ? pages : pages + guarded.span - size;
}

// The C library rounds sizes up, so the limit may be reached a little sooner than in the check.
static void *counted(void *block) {
  if (is_limited && (room -= (long)malloc_usable_size(block)) < 0) replay_stop("its heap has reached the limit");
  return block;
}

// Also the bytes that the C library adds to the size are filled, since realloc may hand them out.
static void *filled(void *block, size_t written) {
  size_t end = block ? fill_length(malloc_usable_size(block)) : 0;
  if (written < end) memset((char *)block + written, fill_byte(), end - written);
  return block;
}

void *malloc(size_t size) {
  void *block = allocate_guarded(size);
  return filled(block ? block : counted(__libc_malloc(size)), 0);
}

void *memalign(size_t alignment, size_t size) {
  bool fits_guard = alignment && PAGE % alignment == 0 && size % alignment == 0;
  void *block = fits_guard ? allocate_guarded(size) : NULL;
  return filled(block ? block : counted(__libc_memalign(alignment, size)), 0);
}

void *aligned_alloc(size_t alignment, size_t size) {
  return memalign(alignment, size);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
  if (alignment < sizeof(void *) || alignment & (alignment - 1)) return EINVAL;
  void *allocated = memalign(alignment, size);
  if (allocated) *block = allocated;
  return allocated ? 0 : ENOMEM;
}

void *calloc(size_t count, size_t size) {
  size_t bytes;
  void *block = __builtin_mul_overflow(count, size, &bytes) ? NULL : allocate_guarded(bytes);
  return block ? block : filled(counted(__libc_calloc(count, size)), bytes);
}

void free(void *block) {
  if (!is_guarded(block)) {
    if (is_limited) room += (long)malloc_usable_size(block);
    __libc_free(block);
    return;
  }
  char *pages = (char *)((uintptr_t)block / PAGE * PAGE);
  if (guarded.span) (void)*(volatile char *)block; // faults if it has been freed before
  if (block != (guarded.at_start ? pages : pages + guarded.span - guarded.size))
    replay_stop("it frees an address inside a block");
  madvise(pages, guarded.span, MADV_DONTNEED);
  mprotect(pages, guarded.span, PROT_NONE);
  guarded.live--;
}

size_t malloc_usable_size(void *block) {
  return is_guarded(block) ? guarded.size : usable_size(block);
}

void *realloc(void *block, size_t size) {
  bool concerns_guard = guarded.zone && (size == guarded.size || is_guarded(block));
  if (!block) return malloc(size);
  if (!concerns_guard && !is_limited) {
    size_t kept = least(size, malloc_usable_size(block));
    return filled(__libc_realloc(block, size), kept);
  }
  void *moved = size ? malloc(size) : NULL;
  if (size && !moved) return NULL;
  size_t old_size = malloc_usable_size(block);
  if (moved) memcpy(moved, block, size < old_size ? size : old_size);
  free(block);
  return moved;
}
