// What src/world needs from the tool. host_world is in rank/rank.c.
#include "linux/signals.h"
#include "memory/access.h"
#include "step/computing.h"
#include "step/step.h"
#include "step/verdicts.h"

const void *host_load(uintptr_t start, size_t size) {
  return access_load(start, size);
}

void *host_store(uintptr_t start, size_t size) {
  return access_store(start, size);
}

uint64_t host_begin_reading(void) {
  step_note_bound(BOUND_CLOCKS);
  return computing_take();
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
