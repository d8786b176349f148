// What ends a check from outside: its limits and the user. Long-running loops ask it now and then.
#ifndef AISLINN_SUPPORT_WATCH_H
#define AISLINN_SUPPORT_WATCH_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

#include "support/array.h"

struct watch {
  double time_limit;                        // seconds, or 0
  uint64_t memory_limit;                    // bytes of this process and its helpers, or 0
  const volatile sig_atomic_t *interrupted; // may be NULL
  void (*on_tick)(void *context);           // called a few times a second; may be NULL
  void *context;

  ARRAY(pid_t) helpers;
  // How often a strategy has advanced, and had done so when a checkpoint was written. The time until it has caught up,
  // and has taken up the checkpoint's frontier, doesn't count towards the limit.
  uint64_t advances, advances_known;
  bool awaits_frontier;
  double catching_up;

  // For so many seconds after a limit or an interrupt, its reason is only due, so that the search can be saved.
  double grace, due_since;
  char *due; // owned

  double started, next_look, next_tick;
  uint64_t memory, peak_memory;
  uint64_t others_memory; // of other explorers, which counts too
  unsigned countdown;
  char *reason;     // why the check must stop, or NULL; owned
  bool has_stopped; // ever, also if it was let go on
};

void watch_start(struct watch *watch);
void watch_free(struct watch *watch);
double watch_seconds(const struct watch *watch);

// Takes the string. The first reason stays.
void watch_stop(struct watch *watch, char *reason);

// Likewise, once the grace is over.
void watch_stop_soon(struct watch *watch, char *reason);
void watch_end_grace(struct watch *watch);

// What counts towards the time limit.
double watch_spent(const struct watch *watch);

static inline bool watch_catches_up(const struct watch *watch) {
  return watch->advances < watch->advances_known || watch->awaits_frontier;
}

void watch_measure_memory(struct watch *watch);

// Whether the check must stop.
bool watch_look(struct watch *watch);

// The same for hot loops: only every so often does it really look.
static inline bool watch_glance(struct watch *watch) {
  return ++watch->countdown % 256 ? watch->reason != NULL : watch_look(watch);
}

#endif
