// The program's heap is the C library's, with new blocks filled as in the check. A bad access would seldom fault there,
// so each block with the size of the finding's gets pages of its own, between others that can't be accessed.
#ifndef AISLINN_REPLAY_HEAP_H
#define AISLINN_REPLAY_HEAP_H

#include <stddef.h>

// `guard` is "SIZE OFFSET": the block's size, and where the bad access begins in it. `limit` is a number of
// bytes, beyond which the rank stops. Each may be NULL.
void heap_start(const char *guard, const char *limit);

void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

#endif
