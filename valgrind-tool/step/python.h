// The frames of a Python script, read from CPython's own structures. The script may have damaged these, so whatever
// can't be read ends the stack.
#ifndef AISLINN_TOOL_PYTHON_H
#define AISLINN_TOOL_PYTHON_H

#include "rank/rank.h"

void python_init(void);

static inline bool python_holds(Addr pc) {
  return rank->python && is_between(pc, rank->python->start, rank->python->end);
}

// Innermost first, as addresses of places.h. Returns how many. `step` is that of stacks_step.
size_t python_frames(Addr *frames, size_t room, uint64_t step);

// Whether the innermost frame is one of the machinery of `import`.
bool python_is_importing(void);

#endif
