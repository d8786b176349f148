#include "memory/mapped.h"

#include "rank/frames.h"

size_t mapped_length(Addr start, size_t size, bool store) {
  if (is_between(start, frames_bottom(), frames_top())) return least(size, frames_top() - start);
  if (is_between(start, LIBRARY_ZONE, DLOPEN_ZONE)) return least(size, DLOPEN_ZONE - start);
  Addr end = start;
  while (end - start < size && end < VALGRIND_ZONE) {
    const NSegment *segment = VG_(am_find_nsegment)(end);
    if (!segment || !(segment->kind & (SkAnonC | SkFileC)) || !(store ? segment->hasW : segment->hasR)) break;
    end = segment->end + 1;
  }
  return least(size, end - start);
}
