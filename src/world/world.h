// What a rank learns from outside, apart from messages and files: its time, its random bytes, who and where it is, and
// what memory holds before it is written. The tool and the native replay both compile this room, so a rank reads the
// same in both. It uses no function of the C library, and reaches the rank through the `host_` functions below, which
// each of the two defines.
#ifndef AISLINN_WORLD_WORLD_H
#define AISLINN_WORLD_WORLD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/records.h"
#include "protocol/rules.h"
#include "world/numbers.h"

// One for each rank. All but the first two members start as 0.
struct world {
  struct start_reply identity;
  struct rules rules;
  uint64_t clock; // in nanoseconds since its start
  uint64_t timer_deadline, timer_interval;
  uint64_t random_draws;
  uint8_t still_readings; // since the rank last waited
  bool clock_was_read;
};

// The ranks share their steps until they first call this. So what is the same for all of them does without it, and has
// only the rules_in_common.
struct world *host_world(void);
const struct rules *host_common_rules(void);

// The rank's memory, for a system call. These don't return if the range is bad.
const void *host_load(uintptr_t start, size_t size);
void *host_store(uintptr_t start, size_t size);

#define LOAD(type, address) (*(const type *)host_load(address, sizeof(type)))
#define STORE(type, address) (*(type *)host_store(address, sizeof(type)))

// Comes before each reading of the clock. Returns the nanoseconds of computation that the reading has to show.
uint64_t host_begin_reading(void);

// Tells that the running thread sleeps. Returns whether it does so beside the clock, while other threads go on.
bool host_sleep(uint64_t nanoseconds);

// Tells that the program asks the kernel for its names, the node's among them.
void host_note_names(void);

// Tells that the rank has started a timer which will never expire.
void host_note_idle_timer(void);

// Makes the signal arrive when the next system call returns. Returns whether it interrupts a sleep.
bool host_raise(int signal);

// Makes a real system call.
long host_ask_linux(long number, uintptr_t argument);

// Ends the rank. The reason says what it does that isn't modelled.
_Noreturn void host_give_up(const char *reason);

#endif
