#include "snapshot/fences.h"

#include <sys/mman.h>
#include <sys/syscall.h>

static struct fences present;

void fences_init(void) {
  present = FENCES_OPEN;
}

static void move(Addr *fence, Addr place) {
  if (place == *fence) return;
  ASSERT(place % PAGE == 0);
  Addr start = least(place, *fence), size = most(place, *fence) - start;
  if (base_syscall(SYS_mprotect, start + SHADOW_DISTANCE, size, place > *fence ? PROT_READ | PROT_WRITE : PROT_NONE, 0,
                   0, 0))
    base_fail("cannot protect memory: see the sysctls vm.max_map_count and vm.overcommit_memory");
  *fence = place;
}

void fences_move(struct fences places) {
  ASSERT(is_between(places.library, LIBRARY_ZONE, heap_ends.library + 1) &&
         is_between(places.heap, HEAP_ZONE, heap_ends.program + 1));
  move(&present.library, places.library);
  move(&present.heap, places.heap);
}

void fences_widen(struct fences places) {
  fences_move((struct fences){most(places.library, present.library), most(places.heap, present.heap)});
}

void fences_admit(Addr end) {
  Addr *fence = end > HEAP_ZONE ? &present.heap : &present.library;
  if (end > *fence) move(fence, end);
}
