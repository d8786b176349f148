// Lets the tool move the guest between two instructions. Translated code can leave a block only for a constant
// address, so it goes to guest.interruption, whose translation calls the tool and follows the guest.
#ifndef AISLINN_TOOL_INTERRUPTIONS_H
#define AISLINN_TOOL_INTERRUPTIONS_H

#include "base/base.h"

#include <pub_tool_tooliface.h>

// Returns whether it has made the whole block.
bool interruptions_begin_block(IRSB *block, const IRSB *original, Addr pc);

void interruptions_add_atomic(IRSB *block, Addr pc, size_t length);

// For the first block of a function that takes one.
void interruptions_add_lock(IRSB *block, Addr pc);

// For a block that ends with the instruction pause.
void interruptions_add_pause(IRSB *block);

#endif
