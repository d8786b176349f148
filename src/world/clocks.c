#include "world/clocks.h"

#include <signal.h>

enum { STILL_READINGS = 32 };

// Readings go on rising at the end of time, and would take centuries to overflow.
static uint64_t add(struct world *world, uint64_t nanoseconds) {
  uint64_t passed = least(nanoseconds, END_OF_TIME - least(world->clock, END_OF_TIME - world->rules.tick));
  world->clock += passed;
  return passed;
}

// Returns whether the timer's signal interrupts a sleep.
static bool pass(struct world *world, uint64_t nanoseconds) {
  add(world, nanoseconds);
  if (!world->timer_deadline || world->clock < world->timer_deadline) return false;
  world->timer_deadline = world->timer_interval ? world->clock + world->timer_interval : 0;
  return host_raise(SIGALRM);
}

// Computation may date from before the timer was set, and slowness would set off watchdogs. So neither counts for it.
static void pass_beside_timer(struct world *world, uint64_t nanoseconds) {
  uint64_t passed = add(world, nanoseconds);
  if (world->timer_deadline) world->timer_deadline += passed;
}

static bool is_slow(const struct world *world) {
  return (uint64_t)world->identity.rank % 2 == world->rules.clock_slow_ranks;
}

// Each slow rank starts behind all the others, so that no order of the ranks is the order of their clocks.
uint64_t clocks_start(void) {
  const struct world *world = host_world();
  int pair = world->identity.rank / 2;
  return world->rules.clock_skew * (uint64_t)(is_slow(world) ? pair : world->identity.size - pair);
}

// A rank that reads on and on is waiting for its clock. And no reading is 0, which programs take for none.
static bool stands_still(struct world *world) {
  if (!world->rules.still_clock || !world->clock || world->still_readings == STILL_READINGS) return false;
  return ++world->still_readings;
}

uint64_t clocks_read_used(void) {
  struct world *world = host_world();
  uint64_t computed = host_begin_reading(), delay = 0;
  if (is_slow(world) && __builtin_mul_overflow(computed + world->rules.tick, world->rules.clock_drift, &delay))
    delay = END_OF_TIME;
  world->clock_was_read = true;
  if (computed || delay) pass_beside_timer(world, computed + least(delay, END_OF_TIME));
  if (!stands_still(world)) pass(world, world->rules.tick);
  return world->clock;
}

uint64_t clocks_read(void) {
  return clocks_start() + clocks_read_used();
}

void clocks_advance(uint64_t nanoseconds) {
  pass(host_world(), nanoseconds);
}

bool clocks_were_read(void) {
  bool were_read = host_world()->clock_was_read;
  host_world()->clock_was_read = false;
  return were_read;
}

// Until the clock is first read, nobody can tell its time. It stands still, so that a loop that sleeps is a cycle.
uint64_t clocks_sleep(uint64_t nanoseconds) {
  if (host_sleep(nanoseconds)) return 0;
  struct world *world = host_world();
  // A loop that sleeps between its polls measures time by counting them, so its polls are timed ones.
  world->clock_was_read |= world->rules.failed_polls || world->rules.timed_polls;
  if (!world->clock && !world->timer_deadline) return 0;
  uint64_t first = world->timer_deadline ? least(nanoseconds, clocks_timer_left()) : nanoseconds;
  if (pass(world, first)) return nanoseconds - first;
  pass(world, nanoseconds - first);
  return 0;
}

void clocks_reach(uint64_t time) {
  if (time > host_world()->clock) pass(host_world(), time - host_world()->clock);
}

uint64_t clocks_timer_left(void) {
  const struct world *world = host_world();
  return world->timer_deadline ? world->timer_deadline - world->clock : 0;
}

void clocks_start_timer(uint64_t length, uint64_t interval) {
  struct world *world = host_world();
  world->timer_deadline = length ? world->clock + length : 0;
  world->timer_interval = interval;
}
