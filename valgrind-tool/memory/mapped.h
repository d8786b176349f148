// The memory that the guest has at all, whatever its shadow says.
#ifndef AISLINN_TOOL_MAPPED_H
#define AISLINN_TOOL_MAPPED_H

#include "base/base.h"

// How many bytes from the start are mapped so that they can be used in this way.
size_t mapped_length(Addr start, size_t size, bool store);

#endif
