// A load is checked by its shadow alone, and shadow that was never written allows it. So beyond a fence at the end of
// each heap, the shadow can't be read, and a load from there faults. Where the fences stand when a step begins follows
// from its snapshot, so the same loads fault in every worker.
#ifndef AISLINN_TOOL_FENCES_H
#define AISLINN_TOOL_FENCES_H

#include "base/base.h"

// Addresses of the guest, at the start of a page.
struct fences {
  Addr library, heap;
};

// No fence at all, as at the start.
#define FENCES_OPEN ((struct fences){heap_ends.library, heap_ends.program})

void fences_init(void);
void fences_move(struct fences places);

// Moves them no further than is needed to have these places inside.
void fences_widen(struct fences places);

// The same for the one fence of the zone that the range before `end` lies in, if that has one.
void fences_admit(Addr end);

#endif
