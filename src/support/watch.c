#include "support/watch.h"

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

static const double LOOK_SECONDS = 0.02, TICK_SECONDS = 0.25;
static const double MEMORY_SHARE = 0.8; // leaves room for a table to double, and for the report

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void watch_start(struct watch *watch) {
  free(watch->reason);
  watch->reason = NULL;
  watch->started = now();
  watch->next_look = LOOK_SECONDS;
  watch->next_tick = TICK_SECONDS;
}

void watch_free(struct watch *watch) {
  free(watch->reason);
  free(watch->helpers.items);
}

double watch_seconds(const struct watch *watch) {
  return now() - watch->started;
}

void watch_stop(struct watch *watch, char *reason) {
  watch->has_stopped = true;
  if (watch->reason)
    free(reason);
  else
    watch->reason = reason;
}

void watch_stop_soon(struct watch *watch, char *reason) {
  if (watch->grace <= 0) {
    watch_stop(watch, reason);
  } else if (watch->due) {
    free(reason);
  } else {
    watch->due = reason;
    watch->due_since = watch_seconds(watch);
  }
}

void watch_end_grace(struct watch *watch) {
  if (watch->due) watch_stop(watch, watch->due);
  watch->due = NULL;
  watch->grace = 0;
}

double watch_spent(const struct watch *watch) {
  return watch_seconds(watch) - watch->catching_up;
}

static uint64_t resident_bytes(pid_t process) {
  char path[32], line[128];
  snprintf(path, sizeof path, "/proc/%d/statm", process);
  FILE *file = fopen(path, "re");
  if (!file) return 0;
  const char *second = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
  fclose(file);
  return second ? strtoull(second, NULL, 10) * (uint64_t)getpagesize() : 0;
}

void watch_measure_memory(struct watch *watch) {
  watch->memory = watch->others_memory + resident_bytes(getpid());
  array_each(helper, &watch->helpers) watch->memory += resident_bytes(*helper);
  if (watch->memory > watch->peak_memory) watch->peak_memory = watch->memory;
}

bool watch_look(struct watch *watch) {
  if (watch->reason) return true;
  double seconds = watch_seconds(watch);
  if (watch->interrupted && *watch->interrupted) watch_stop_soon(watch, alloc_format("the check was interrupted"));
  if (watch_catches_up(watch)) watch->catching_up = seconds;
  if (watch->time_limit > 0 && seconds - watch->catching_up >= watch->time_limit)
    watch_stop_soon(watch, alloc_format("the time limit of %g s was reached (--time-limit)", watch->time_limit));
  if (seconds >= watch->next_look) {
    watch->next_look = seconds + LOOK_SECONDS;
    watch_measure_memory(watch);
    if (watch->memory_limit && (double)watch->memory > MEMORY_SHARE * (double)watch->memory_limit)
      watch_stop_soon(watch, alloc_format("the memory limit of %" PRIu64 " MB was reached (--memory-limit)",
                                          watch->memory_limit >> 20));
  }
  if (watch->due && seconds - watch->due_since >= watch->grace) watch_end_grace(watch);
  if (seconds >= watch->next_tick && watch->on_tick) {
    watch->next_tick = seconds + TICK_SECONDS;
    watch->on_tick(watch->context);
  }
  return watch->reason != NULL;
}
