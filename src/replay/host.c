// What src/world needs from the replay, and the functions of the C library that would get past the traps.
#include <sched.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "replay/recording.h"
#include "replay/replay.h"
#include "replay/signals.h"
#include "replay/traps.h"
#include "replay/turns.h"
#include "world/identity.h"

struct world *host_world(void) {
  static struct world world;
  return &world;
}

const struct rules *host_common_rules(void) {
  return &host_world()->rules;
}

const void *host_load(uintptr_t start, size_t size) {
  (void)size;
  return (const void *)start;
}

void *host_store(uintptr_t start, size_t size) {
  (void)size;
  return (void *)start;
}

uint64_t host_begin_reading(void) {
  return recording_take_leap(host_world()->clock);
}

void host_note_idle_timer(void) {}

void host_note_names(void) {}

bool host_raise(int signal) {
  return signals_raise(signal);
}

long host_ask_linux(long number, uintptr_t argument) {
  return linux_call(&(struct trapped){number, {(long)argument}});
}

void host_give_up(const char *reason) {
  replay_stop("it %s", reason);
}

// The C library's own versions of these read the kernel's memory, and make no system call.
#define SERVE(name, ...) traps_serve(&(struct trapped){SYS_##name, {__VA_ARGS__}})

int clock_gettime(clockid_t clock, struct timespec *into) {
  return (int)SERVE(clock_gettime, clock, (long)into);
}

int clock_getres(clockid_t clock, struct timespec *into) {
  return (int)SERVE(clock_getres, clock, (long)into);
}

int timespec_get(struct timespec *into, int base) {
  return base == TIME_UTC ? clock_gettime(CLOCK_REALTIME, into) + base : 0;
}

int gettimeofday(struct timeval *restrict into, void *restrict zone) {
  return (int)SERVE(gettimeofday, (long)into, (long)zone);
}

time_t time(time_t *into) {
  return SERVE(time, (long)into);
}

int getcpu(unsigned *processor, unsigned *node) {
  return (int)SERVE(getcpu, (long)processor, (long)node);
}

int sched_getcpu(void) {
  unsigned processor;
  getcpu(&processor, NULL);
  return (int)processor;
}

// The C library itself goes on using the real ids, with which it raises signals.
pid_t getpid(void) {
  return (pid_t)identity_process();
}

pid_t gettid(void) {
  return turns_own() ? LATER_THREAD_IDS + (pid_t)turns_own() : getpid();
}

int kill(pid_t process, int signal) {
  if (process == getpid()) return raise(signal);
  errno = EPERM;
  return -1;
}
