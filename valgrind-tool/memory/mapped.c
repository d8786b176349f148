#include "memory/mapped.h"

#include "rank/frames.h"
#include "rank/rank.h"

static Addr heap_end(Addr address) {
  if (rank_is_of_first_edition()) return address < HEAP_ZONE && base_is_tight() ? heap_ends.library : heap_ends.program;
  return heap_reach(address < HEAP_ZONE ? &rank->library_heap : &rank->program_heap);
}

size_t mapped_length(Addr start, size_t size, bool store) {
  struct stack stack = frames_of_first_thread();
  if (is_between(start, stack.bottom, stack.top)) return least(size, stack.top - start);
  if (is_between(start, LIBRARY_ZONE, DLOPEN_ZONE)) return least(size, most(heap_end(start), start) - start);
  Addr end = start;
  while (end - start < size && end < VALGRIND_ZONE) {
    const NSegment *segment = VG_(am_find_nsegment)(end);
    if (!segment || !(segment->kind & (SkAnonC | SkFileC)) || !(store ? segment->hasW : segment->hasR)) break;
    end = segment->end + 1;
  }
  return least(size, end - start);
}
