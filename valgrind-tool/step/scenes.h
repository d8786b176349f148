// What the explorer needs to find the rank's variables by their debug information.
#ifndef AISLINN_TOOL_SCENES_H
#define AISLINN_TOOL_SCENES_H

#include "base/base.h"

// Adds the fields BUFFER_FRAMES and BUFFER_MEMORY (protocol/buffers.h) to the last record.
void scenes_add(bool with_memory);

// Adds more to the latter.
void scenes_add_excerpt(Addr address, const void *bytes, size_t size);

#endif
