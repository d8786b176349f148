// Memory in which the tool keeps something for the rank, such as an open file. It is part of the state.
#ifndef AISLINN_TOOL_KEPT_H
#define AISLINN_TOOL_KEPT_H

#include "base/base.h"

// It is zeroed, and marked as dirty until the step ends.
void *kept_allocate(size_t size);
void kept_free(void *block);
char *kept_copy_text(const char *text);

#endif
