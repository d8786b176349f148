// The worker's side of the channel: hands a step's outcome over, and waits for the next step.
#ifndef AISLINN_TOOL_TURNS_H
#define AISLINN_TOOL_TURNS_H

#include "base/base.h"

struct task {
  uint32_t from; // a snapshot
  const uint32_t *releases;
  size_t release_count;
  const uint8_t *reply;
  size_t reply_size;
  bool compares;
};

// The records are those of output.h.
struct task turns_exchange(struct step_outcome outcome);

// Whether the running step, which has done so much work, should end now.
bool turns_interrupt(uint64_t work);

#endif
