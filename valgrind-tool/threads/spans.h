// Where the order of threads can matter. A *span* is the life of a thread until it is joined, or a phase of an OpenMP
// team: from the start of its region, or a barrier, to the next. It is named by the place at which it begins, and it is
// *watched* once some schedule has called MPI in it. In the others, one order is enough.
#ifndef AISLINN_TOOL_SPANS_H
#define AISLINN_TOOL_SPANS_H

#include "rank/contexts.h"

// These run at the entries of pthread_create, pthread_join, pthread_detach, a parallel region and a barrier.
void spans_note_start(void);
void spans_note_join(Addr handle);
void spans_note_detach(Addr handle);
void spans_enter_region(void);
void spans_enter_barrier(void);

// After a return to this stack pointer.
void spans_leave_regions(Addr sp);

// For a thread that the running one starts.
void spans_begin(struct thread *thread);

// The running thread calls MPI.
void spans_note_call(void);

// Whether a thread that can run is in a watched span.
bool spans_are_watched(void);

#endif
