#include "base/bytes.h"

#include <cpuid.h>

typedef uint8_t vector __attribute__((vector_size(16), aligned(1)));
typedef uint64_t vector_words __attribute__((vector_size(16)));

#define WIDTH sizeof(vector)
#define AT(bytes, offset) (*(vector *)((uint8_t *)(bytes) + (offset)))

static struct wide wide;

static uint32_t enabled_registers(void) {
  uint32_t low, high;
  __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
}

// The processors with AVX-512 that lack VBMI2 slow down when it is used.
static const struct wide *widest(void) {
  enum { YMM = 0x6, ZMM = 0xe6 };
  unsigned a, b, c, d;
  if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE) || !__get_cpuid_count(7, 0, &a, &b, &c, &d))
    return &wide_sse2;
  if (b & bit_AVX512BW && c & bit_AVX512VBMI2 && (enabled_registers() & ZMM) == ZMM) return &wide_avx512;
  return b & bit_AVX2 && (enabled_registers() & YMM) == YMM ? &wide_avx2 : &wide_sse2;
}

void bytes_init(void) {
  wide = *widest();
}

static bool is_zero(vector value) {
  return !(((vector_words)value)[0] | ((vector_words)value)[1]);
}

#define COPY_ENDS(type, to, from, size)                                                                                \
  do {                                                                                                                 \
    typedef type __attribute__((aligned(1))) part;                                                                     \
    part first = *(const part *)(from), last = *(const part *)((from) + (size) - sizeof(part));                        \
    *(part *)(to) = first;                                                                                             \
    *(part *)((to) + (size) - sizeof(part)) = last;                                                                    \
  } while (0)

static void copy_few(uint8_t *to, const uint8_t *from, size_t size) {
  if (size >= sizeof(uint64_t))
    COPY_ENDS(uint64_t, to, from, size);
  else if (size >= sizeof(uint32_t))
    COPY_ENDS(uint32_t, to, from, size);
  else if (size >= sizeof(uint16_t))
    COPY_ENDS(uint16_t, to, from, size);
  else if (size)
    *to = *from;
}

void bytes_copy(void *to, const void *from, size_t size) {
  if (size < WIDTH) {
    copy_few(to, from, size);
    return;
  }
  if (size >= WIDE_BYTES && (Addr)to - (Addr)from >= size && (Addr)from - (Addr)to >= size) {
    wide.copy(to, from, size);
    return;
  }
  vector first = AT(from, 0), last = AT(from, size - WIDTH);
  if ((Addr)to - (Addr)from >= size)
    for (size_t i = WIDTH; i + WIDTH < size; i += WIDTH) AT(to, i) = AT(from, i);
  else
    for (size_t i = size - WIDTH; i > WIDTH; i -= WIDTH) AT(to, i - WIDTH) = AT(from, i - WIDTH);
  AT(to, 0) = first;
  AT(to, size - WIDTH) = last;
}

void bytes_stream(void *to, const void *from, size_t size) {
  ASSERT(((Addr)to | size) % WIDE_BYTES == 0);
  wide.stream(to, from, size);
}

void bytes_fill(void *to, uint8_t byte, size_t size) {
  if (size < WIDTH) {
    while (size--) ((uint8_t *)to)[size] = byte;
    return;
  }
  if (size >= WIDE_BYTES) {
    wide.fill(to, byte, size);
    return;
  }
  vector value = (vector){0} + byte;
  for (size_t i = 0; i + WIDTH < size; i += WIDTH) AT(to, i) = value;
  AT(to, size - WIDTH) = value;
}

bool bytes_equal(const void *left, const void *right, size_t size) {
  if (size >= WIDE_BYTES) return wide.equal(left, right, size);
  size_t i = 0;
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
  size_t i = size >= WIDE_BYTES ? wide.find(bytes, bits, size) : 0;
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
  return wide.hash(bytes, size);
}
