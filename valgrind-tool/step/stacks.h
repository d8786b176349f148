// Call stacks of the guest. A remembered one is named by a hash of its frames, which is the same in every worker.
#ifndef AISLINN_TOOL_STACKS_H
#define AISLINN_TOOL_STACKS_H

#include "base/base.h"

void stacks_init(void);
void stacks_begin_step(void);

// The present stack. Never 0.
uint64_t stacks_remember(void);

// These add a field to the last record: a remembered stack, which may be 0; the struct frames of the present one.
void stacks_add_field(uint64_t stack);
void stacks_add_frames_field(void);

// Emits a RECORD_SITE with the present stack.
void stacks_add_site(const void *call, size_t size);

// An address in the caller of the running function, or 0.
Addr stacks_caller(void);

// Whether one of the innermost few frames is in this function.
bool stacks_are_within(const char *function);

#endif
