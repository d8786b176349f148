// Quicker translations for Aislinn's own libraries, which are most of what runs in a short step.
//
// The accesses of a block to its own frame are checked together, ahead of the first: by one comparison with a stretch
// of the stack that has been cleared in this step. And a call through a table that the dynamic linker has sealed goes
// straight to its target.
#ifndef AISLINN_TOOL_LIBRARY_H
#define AISLINN_TOOL_LIBRARY_H

#include "instrument/ir.h"

struct library_block;

// NULL for the code of others. Valgrind owns the memory.
const struct library_block *library_begin(const IRSB *original, Addr start);

// Whether the statement with this index is an access that needs no check of its own, and can't fault.
bool library_covers(const struct library_block *library, int index);

// Whether it is the first of those that are checked together, and the code that does so.
bool library_leads(const struct library_block *library, int index);
void library_add_check(const struct library_block *library, IRSB *block, int index);

// Of the call that ends the block, or 0.
Addr library_target(const IRSB *original);

#endif
