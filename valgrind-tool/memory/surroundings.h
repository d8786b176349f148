// The tool's part of a RECORD_BUFFER: see protocol/buffers.h.
#ifndef AISLINN_TOOL_SURROUNDINGS_H
#define AISLINN_TOOL_SURROUNDINGS_H

#include "base/base.h"
#include "protocol/buffers.h"

// Adds the key and the surroundings to the last record, which follows the site of its call.
void surroundings_add(const struct buffer_head *head, const struct buffer_run *runs, size_t run_count);

// Emits a BUFFER_RELEASED if the address is on the stack. The operation has this label, and began at this stack.
void surroundings_release(Addr start, const char *label, uint64_t stack);

// Likewise a BUFFER_EXPOSED, just after a site.
void surroundings_expose(Addr start, uint64_t stack);

#endif
