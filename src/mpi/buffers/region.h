// The pieces of this rank's memory that windows expose. A window is named by its context.
#ifndef AISLINN_MPI_REGION_H
#define AISLINN_MPI_REGION_H

#include "mpi/buffers/buffer.h"

enum { ANY_WINDOW = 0 };

// Memory of no bytes counts as a region too, but the explorer is not told.
void region_expose(uint64_t window, void *address, int64_t size);

// Likewise this rank's mirror of a piece of shared memory, which has some bytes.
void region_expose_mirror(uint64_t window, void *address, int64_t size, uint32_t piece);

// Returns whether the window had a region at this address.
bool region_conceal(uint64_t window, const void *address);

// With `tell` false the memory only goes back to the program, as it must when MPI ends.
void region_conceal_all(uint64_t window, bool tell);

// Whether any of the bytes are exposed, by this window or by ANY_WINDOW.
bool region_overlaps(uint64_t window, uintptr_t first, uintptr_t end);

// Likewise for the bounds of a buffer, and any window.
static inline bool region_overlaps_buffer(const struct buffer *buffer) {
  if (!buffer_bytes(buffer)) return false;
  struct bounds bounds = buffer_bounds(buffer);
  return region_overlaps(ANY_WINDOW, bounds.first, bounds.end);
}

// Reads one patch from the reply.
void region_take_patch(void);

// Reports the regions whose memory the program has given up. That is only a warning in a call that lets go of window
// memory, if it is the first since then that involves other ranks. Comes before any call's last record.
void region_report_losses(bool lets_go);

#endif
