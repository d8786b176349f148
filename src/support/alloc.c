#include "support/alloc.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { PAGE = 4096 };

void *alloc_checked(void *block) {
  if (block) return block;
  fputs("aislinn-explore: out of memory\n", stderr);
  abort();
}

// Large blocks are tables, in which each look-up would miss the TLB with small pages. The advice covers the block's
// whole mapping, since realloc can't move one that is split.
static void *with_huge_pages(char *block, size_t size) {
  enum { LARGE = 8 << 20 };
  size_t before = (uintptr_t)block % PAGE;
  if (size >= LARGE) madvise(block - before, before + malloc_usable_size(block), MADV_HUGEPAGE);
  return block;
}

void *alloc_zeroed(size_t count, size_t size) {
  return with_huge_pages(alloc_checked(calloc(count ? count : 1, size)), count * size);
}

void *alloc_resize(void *block, size_t count, size_t size) {
  return with_huge_pages(alloc_checked(reallocarray(block, count ? count : 1, size)), count * size);
}

void alloc_discard(void *part, size_t size) {
  size_t before = -(uintptr_t)part % PAGE;
  if (size > before) madvise((char *)part + before, (size - before) / PAGE * PAGE, MADV_DONTNEED);
}

char *alloc_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text;
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  return alloc_checked(length < 0 ? NULL : text);
}

FILE *text_open(struct text *text) {
  return text->out = alloc_checked(open_memstream(&text->bytes, &text->size));
}

char *text_close(struct text *text) {
  bool failed = ferror(text->out);
  return alloc_checked(fclose(text->out) || failed ? NULL : text->bytes);
}
