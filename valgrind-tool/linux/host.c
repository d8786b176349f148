// What src/world needs from the tool. host_world is in rank/rank.c.
#include "linux/signals.h"
#include "memory/access.h"
#include "memory/code.h"
#include "step/computing.h"
#include "step/stacks.h"
#include "step/step.h"
#include "step/verdicts.h"
#include "threads/scheduler.h"
#include "threads/spins.h"

const void *host_load(uintptr_t start, size_t size) {
  return access_load(start, size);
}

void *host_store(uintptr_t start, size_t size) {
  return access_store(start, size);
}

uint64_t host_begin_reading(void) {
  step_note_bound(BOUND_CLOCKS);
  spins_note_waiting();
  return computing_take();
}

bool host_sleep(uint64_t nanoseconds) {
  bool is_time_out = nanoseconds >= LONG_SLEEP && contexts_have_company();
  if (is_time_out)
    scheduler_block(0, true, nanoseconds);
  else
    scheduler_expect(TURN_REST);
  return is_time_out;
}

// Libraries also ask for the kernel's version, and so does Python as it starts.
void host_note_names(void) {
  if (stacks_are_within("gethostname") || (!rank->python && code_owner(stacks_caller()) == CODE_PROGRAM))
    step_note_bound(BOUND_NODES);
}

void host_note_idle_timer(void) {
  step_note_bound(BOUND_PROCESSOR_TIMER);
}

bool host_raise(int signal) {
  return signals_raise(signal);
}

long host_ask_linux(long number, uintptr_t argument) {
  return base_syscall(number, argument, 0, 0, 0, 0, 0);
}

void host_give_up(const char *reason) {
  verdicts_undecided("%s", reason);
}
