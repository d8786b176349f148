// The rank's own time, with its timer. Time passes when it is read, by a tick and by what the rank has computed, and
// when the rank sleeps.
#ifndef AISLINN_WORLD_CLOCKS_H
#define AISLINN_WORLD_CLOCKS_H

#include "world/world.h"

#define SECOND 1000000000UL
#define END_OF_TIME (1UL << 62)

// These serve the guest_clock_ functions of protocol/guest.h.
uint64_t clocks_read(void);
void clocks_advance(uint64_t nanoseconds);
bool clocks_were_read(void);

// The same reading, as the time for which the rank has run.
uint64_t clocks_read_used(void);

// What clocks_read gives at the start.
uint64_t clocks_start(void);

// Returns the time that was left when the timer's signal woke the rank, or 0.
uint64_t clocks_sleep(uint64_t nanoseconds);

// Moves the clock on to this time for which the rank has run, unless it is past that.
void clocks_reach(uint64_t time);

// 0 stands for a timer that is off.
uint64_t clocks_timer_left(void);
void clocks_start_timer(uint64_t length, uint64_t interval);

#endif
