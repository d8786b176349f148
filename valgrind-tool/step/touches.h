// The guest's loads and stores in tracked regions. Each byte is noted once between two reports.
#ifndef AISLINN_TOOL_TOUCHES_H
#define AISLINN_TOOL_TOUCHES_H

#include "base/base.h"

// Any part of the range may be untracked.
void touches_note(Addr start, size_t size, bool store);

// The touches so far belong before the record that begins at this offset.
void touches_precede(size_t record);

// Emits them.
void touches_report(void);

#endif
