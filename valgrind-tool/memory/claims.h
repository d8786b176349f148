// Memory that an operation owns, or that is tracked as a region. See guest_own and guest_track.
#ifndef AISLINN_TOOL_CLAIMS_H
#define AISLINN_TOOL_CLAIMS_H

#include "protocol/guest.h"
#include "rank/heap.h"

// Equal ranges at equal distances, as most datatypes have them.
struct claim {
  Addr start;
  size_t size, count, stride;
  const char *label; // in the guest's memory
  uint64_t stack;
  uint32_t exclusive, is_mirror;
};

void claims_own(uint32_t owner, struct claim claim);
void claims_disown(uint32_t owner);

void claims_track(uint32_t region, struct claim claim);
void claims_untrack(uint32_t region);
void claims_mirror(uint32_t region);
bool claims_are_mirrors(Addr address);

// NULL if it isn't tracked.
const struct claim *claims_region(uint32_t region);

// Asks, after a site, whether the variables under the first few regions are still there.
void claims_ask_exposed(void);

// The claim of an operation that owns the byte. There must be one.
const struct claim *claims_owner(Addr address, bool exclusive);

// Ends the rank if some of the range is owned, and gives up the regions in it. The range is a block that is freed, or
// else a frame.
void claims_check_loss(Addr start, size_t size, const struct block *block);

// The same for the frames that a return has popped, up to the stack pointer after it.
void claims_check_return(Addr sp);

// See guest_take_loss.
bool claims_take_loss(struct guest_loss *loss);

// Adds the place where the operation began to the finding that is being written.
void claims_name_owner(const struct claim *owner);

// Asserts that the shadow has the marks of every claim. The touches must have been reported.
void claims_verify(void);

#endif
