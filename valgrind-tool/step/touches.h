// The guest's loads and stores in tracked regions. Each byte is noted once between two reports.
#ifndef AISLINN_TOOL_TOUCHES_H
#define AISLINN_TOOL_TOUCHES_H

#include "base/base.h"

// Any part of the range may be untracked.
void touches_note(Addr start, size_t size, bool store);

// The instruction that is about to run is an atomic one, and no touch is waiting for its report.
void touches_expect_atomic(void);

struct small_load {
  Addr address;
  uint64_t key; // of its instruction
};

// Lists the loads and locked updates so far, if all are of one word at most and there are no more than this. Returns
// how many they are, or else 0.
size_t touches_small_loads(struct small_load *loads, size_t most);

// The touches so far belong before the record that begins at this offset.
void touches_precede(size_t record);

// Emits them.
void touches_report(void);

#endif
