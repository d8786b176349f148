// Copying, filling, comparing and hashing. Valgrind's own versions go word by word, which is too slow for snapshots.
#ifndef AISLINN_TOOL_BYTES_H
#define AISLINN_TOOL_BYTES_H

#include "base/wide.h"

// Chooses the widest vectors that the processor has. To be called first.
void bytes_init(void);

// The ranges may overlap.
void bytes_copy(void *to, const void *from, size_t size);

// A copy that is not to displace anything from the processor's cache. `to` and `size` are multiples of WIDE_BYTES.
void bytes_stream(void *to, const void *from, size_t size);

void bytes_fill(void *to, uint8_t byte, size_t size);
bool bytes_equal(const void *left, const void *right, size_t size);
bool bytes_all(const void *bytes, uint8_t byte, size_t size);

// The offset of the first byte that has one of the bits, or `size`.
size_t bytes_find_bits(const void *bytes, uint8_t bits, size_t size);

// Clears some bits of each byte, then sets others.
void bytes_change_bits(void *bytes, uint8_t cleared, uint8_t set, size_t size);

hash128 bytes_hash(const void *bytes, size_t size);

#endif
