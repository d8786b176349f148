// The rank's own time and random numbers. Time passes only when it is read, by a tick, and when the rank sleeps.
#ifndef AISLINN_TOOL_CLOCKS_H
#define AISLINN_TOOL_CLOCKS_H

#include "linux/handlers.h"

#define CLOCKS_FIRST_SECOND (channel->rules.first_second)

extern const struct syscall_row clocks_syscalls[];

// In nanoseconds since the start.
uint64_t clocks_read(void);
void clocks_advance(uint64_t nanoseconds);

// Returns the time that was left when the timer's signal woke the rank, or 0.
uint64_t clocks_sleep(uint64_t nanoseconds);

uint64_t clocks_random(void);
void clocks_fill_random(uint8_t *bytes, size_t size);

#endif
