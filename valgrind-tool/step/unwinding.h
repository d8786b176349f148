// Unwinds the guest's stack as Valgrind does, but quicker. Nearly every frame follows a simple rule, which depends only
// on its place in the code, and is learnt once from how Valgrind treats a made-up stack there.
#ifndef AISLINN_TOOL_UNWINDING_H
#define AISLINN_TOOL_UNWINDING_H

#include "base/base.h"

enum { MOST_FRAMES = 64 };

struct trace {
  size_t depth;
  Addr pcs[MOST_FRAMES], sps[MOST_FRAMES], fps[MOST_FRAMES];
};

void unwinding_trace(struct trace *trace, unsigned most_frames);

// Whether the frame pointer is that of the function, at this instruction.
bool unwinding_has_frame_pointer(Addr pc);

#endif
