// Tells in what two snapshots of a rank differ: see protocol/differences.h.
#ifndef AISLINN_TOOL_DIFFERENCES_H
#define AISLINN_TOOL_DIFFERENCES_H

#include "base/base.h"

// The first has just been restored.
void differences_emit(uint32_t other);

#endif
