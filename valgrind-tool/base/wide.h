// The long loops of bytes.h. wide.c is compiled once for each width of vectors, and all versions give the same results.
#ifndef AISLINN_TOOL_WIDE_H
#define AISLINN_TOOL_WIDE_H

#include "base/base.h"

typedef unsigned __int128 hash128;

enum { WIDE_BYTES = 128 }; // the least size for all but `hash`

struct wide {
  void (*copy)(void *to, const void *from, size_t size); // of ranges that don't overlap
  void (*stream)(void *to, const void *from, size_t size);
  void (*fill)(void *to, uint8_t byte, size_t size);
  bool (*equal)(const void *left, const void *right, size_t size);
  size_t (*find)(const void *bytes, uint8_t bits, size_t size); // an offset before which none is set; `size` if none is
  hash128 (*hash)(const void *bytes, size_t size);
};

extern const struct wide wide_sse2, wide_avx2, wide_avx512;

#endif
