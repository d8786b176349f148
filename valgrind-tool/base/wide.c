#include "base/wide.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <immintrin.h>

#if defined(__AVX512BW__)
#define VERSION wide_avx512
#define WIDTH 64
#define STREAM(to, value) _mm512_stream_si512((void *)(to), (__m512i)(value))
#define IS_ZERO(value) (!_mm512_test_epi8_mask((__m512i)(value), (__m512i)(value)))
#elif defined(__AVX2__)
#define VERSION wide_avx2
#define WIDTH 32
#define STREAM(to, value) _mm256_stream_si256((void *)(to), (__m256i)(value))
#define IS_ZERO(value) _mm256_testz_si256((__m256i)(value), (__m256i)(value))
#else
#define VERSION wide_sse2
#define WIDTH 16
#define STREAM(to, value) _mm_stream_si128((void *)(to), (__m128i)(value))
#define IS_ZERO(value) (_mm_movemask_epi8((__m128i)((value) == 0)) == 0xffff)
#endif

typedef uint8_t vector __attribute__((vector_size(WIDTH), aligned(1)));

#define AT(bytes, offset) (*(vector *)((uint8_t *)(bytes) + (offset)))
#define EACH_PART(part, start)                                                                                         \
  _Pragma("GCC unroll 8") for (size_t part = (start), n = WIDE_BYTES / WIDTH; n; n--, part += WIDTH)

// The last piece may overlap the one before it.
#define EACH_PIECE(start, size)                                                                                        \
  for (size_t next = 0, start; next < (size) && (start = least(next, (size)-WIDE_BYTES), true); next += WIDE_BYTES)

static void copy(void *to, const void *from, size_t size) {
  EACH_PIECE(start, size) {
    EACH_PART(part, start) AT(to, part) = AT(from, part);
  }
}

static void stream(void *to, const void *from, size_t size) {
  for (size_t at = 0; at < size; at += WIDTH) STREAM(&AT(to, at), AT(from, at));
}

static void fill(void *to, uint8_t byte, size_t size) {
  EACH_PIECE(start, size) {
    EACH_PART(part, start) AT(to, part) = (vector){0} + byte;
  }
}

static bool equal(const void *left, const void *right, size_t size) {
  EACH_PIECE(start, size) {
    vector difference = {0};
    EACH_PART(part, start) difference |= AT(left, part) ^ AT(right, part);
    if (!IS_ZERO(difference)) return false;
  }
  return true;
}

static size_t find(const void *bytes, uint8_t bits, size_t size) {
  EACH_PIECE(start, size) {
    vector all = {0};
    EACH_PART(part, start) all |= AT(bytes, part);
    all &= bits;
    if (!IS_ZERO(all)) return start;
  }
  return size;
}

__attribute__((flatten)) static hash128 hash(const void *bytes, size_t size) {
  XXH128_hash_t hash = XXH3_128bits(bytes, size);
  return (hash128)hash.high64 << 64 | hash.low64;
}

const struct wide VERSION = {copy, stream, fill, equal, find, hash};
