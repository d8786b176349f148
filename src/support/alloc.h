// Allocation that ends the process when memory runs out. The memory limit is meant to stop a search long before.
#ifndef AISLINN_SUPPORT_ALLOC_H
#define AISLINN_SUPPORT_ALLOC_H

#include <stddef.h>
#include <stdio.h>

// The result of another's function that gives NULL only if memory has run out.
void *alloc_checked(void *block) __attribute__((returns_nonnull));

// The caller frees each result.
void *alloc_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *alloc_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *alloc_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

// Gives back the memory behind a part of a block, whose contents are then undefined.
void alloc_discard(void *part, size_t size);

// A string that is written through a stream.
struct text {
  FILE *out;
  char *bytes;
  size_t size;
};

FILE *text_open(struct text *text);
char *text_close(struct text *text);

#endif
