// The marks of owned bytes in the shadow. Any number of operations may own a byte, as when one buffer is sent to all
// ranks. They are counted, so that adding or removing one takes a time that doesn't depend on the others.
#ifndef AISLINN_TOOL_OWNED_H
#define AISLINN_TOOL_OWNED_H

#include "base/base.h"

void owned_add(Addr start, size_t size, bool exclusive);

// Returns whether some bytes are no longer marked as exclusive although they still have owners, who may need that.
bool owned_remove(Addr start, size_t size, bool exclusive);

// How many operations own the byte.
uint64_t owned_count(Addr address);

#endif
