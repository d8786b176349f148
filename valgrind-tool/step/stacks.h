// Call stacks of the guest. A remembered one is named by a hash of its frames, which is the same in every worker.
// In a Python script, its frames take the place of the interpreter's own, except for stacks_frames.
#ifndef AISLINN_TOOL_STACKS_H
#define AISLINN_TOOL_STACKS_H

#include "base/base.h"
#include "protocol/buffers.h"
#include "protocol/python.h"
#include "step/unwinding.h"

void stacks_init(void);
void stacks_begin_step(void);

// A number that is new with each step.
uint64_t stacks_step(void);

// The present stack. Never 0.
uint64_t stacks_remember(void);

// One that has only these places, innermost first.
uint64_t stacks_remember_places(const struct python_place *places, size_t count);

// How many frames a remembered stack has.
size_t stacks_depth(uint64_t stack);

// Adds a field to the last record: a remembered stack, which may be 0.
void stacks_add_field(uint64_t stack);

// The present frames. Returns how many.
size_t stacks_frames(struct frame frames[MOST_FRAMES]);

// Emits a RECORD_SITE with the present stack.
void stacks_add_site(const void *call, size_t size);

// A hash of the stack of the last site.
uint64_t stacks_site_name(void);

// An address in the caller of the running function, or 0.
Addr stacks_caller(void);

// Whether one of the innermost few frames is in this function.
bool stacks_are_within(const char *function);

#endif
