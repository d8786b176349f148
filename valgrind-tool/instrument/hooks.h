// The C library's functions on strings and memory, whose own loads aren't checked. Each is known by the address of
// the variant that the library has chosen, so its calls from within the library are seen too.
#ifndef AISLINN_TOOL_HOOKS_H
#define AISLINN_TOOL_HOOKS_H

#include "instrument/ir.h"

// If a hooked function begins at `pc`, adds its hook. Returns whether that takes the place of the whole block.
bool hooks_add(IRSB *block, Addr pc);

#endif
