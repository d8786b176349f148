#include "base/bytes.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef uint8_t vector __attribute__((vector_size(16), aligned(1)));
typedef uint64_t vector_words __attribute__((vector_size(16)));

#define WIDTH sizeof(vector)
#define AT(bytes, offset) (*(vector *)((uint8_t *)(bytes) + (offset)))

static bool is_zero(vector value) {
  return !(((vector_words)value)[0] | ((vector_words)value)[1]);
}

static void copy_few(uint8_t *to, const uint8_t *from, size_t size) {
  if (to < from)
    for (size_t i = 0; i < size; i++) to[i] = from[i];
  else
    while (size--) to[size] = from[size];
}

void bytes_copy(void *to, const void *from, size_t size) {
  if (size < WIDTH) {
    copy_few(to, from, size);
    return;
  }
  vector first = AT(from, 0), last = AT(from, size - WIDTH);
  if ((Addr)to - (Addr)from >= size)
#pragma GCC unroll 4
    for (size_t i = WIDTH; i + WIDTH < size; i += WIDTH) AT(to, i) = AT(from, i);
  else
    for (size_t i = size - WIDTH; i > WIDTH; i -= WIDTH) AT(to, i - WIDTH) = AT(from, i - WIDTH);
  AT(to, 0) = first;
  AT(to, size - WIDTH) = last;
}

void bytes_fill(void *to, uint8_t byte, size_t size) {
  if (size < WIDTH) {
    while (size--) ((uint8_t *)to)[size] = byte;
    return;
  }
  vector value = (vector){0} + byte;
  for (size_t i = 0; i + WIDTH < size; i += WIDTH) AT(to, i) = value;
  AT(to, size - WIDTH) = value;
}

bool bytes_equal(const void *left, const void *right, size_t size) {
  size_t i = 0;
  for (; i + 4 * WIDTH <= size; i += 4 * WIDTH) {
    vector difference = {0};
#pragma GCC unroll 4
    for (size_t part = 0; part < 4; part++) difference |= AT(left, i + part * WIDTH) ^ AT(right, i + part * WIDTH);
    if (!is_zero(difference)) return false;
  }
  for (; i + WIDTH <= size; i += WIDTH)
    if (!is_zero(AT(left, i) ^ AT(right, i))) return false;
  for (; i < size; i++)
    if (((const uint8_t *)left)[i] != ((const uint8_t *)right)[i]) return false;
  return true;
}

bool bytes_all(const void *bytes, uint8_t byte, size_t size) {
  return !size || (*(const uint8_t *)bytes == byte && bytes_equal(bytes, (const uint8_t *)bytes + 1, size - 1));
}

size_t bytes_find_bits(const void *bytes, uint8_t bits, size_t size) {
  size_t i = 0;
  while (i + WIDTH <= size && is_zero(AT(bytes, i) & bits)) i += WIDTH;
  while (i < size && !(((const uint8_t *)bytes)[i] & bits)) i++;
  return i;
}

void bytes_change_bits(void *bytes, uint8_t cleared, uint8_t set, size_t size) {
  uint8_t kept = (uint8_t)~cleared;
  size_t i = 0;
  for (; i + WIDTH <= size; i += WIDTH) AT(bytes, i) = (AT(bytes, i) & kept) | set;
  for (uint8_t *byte = bytes; i < size; i++) byte[i] = (byte[i] & kept) | set;
}

hash128 bytes_hash(const void *bytes, size_t size) {
  XXH128_hash_t hash = XXH3_128bits(bytes, size);
  return (hash128)hash.high64 << 64 | hash.low64;
}
