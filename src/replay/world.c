#include "replay/world.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "protocol/guest.h"
#include "replay/replay.h"

#define SECOND UINT64_C(1000000000)
#define END_OF_TIME (UINT64_C(1) << 62)
#define TICK (guest_rules()->tick)

enum { MICROSECOND = 1000, TIMES_PER_SECOND = 100, FIRST_ID = 1000 };

static uint64_t now, draws;
static bool was_read;

void guest_clock_advance(uint64_t nanoseconds) {
  uint64_t room = now < END_OF_TIME - TICK ? END_OF_TIME - now : TICK;
  now += nanoseconds < room ? nanoseconds : room;
}

uint64_t guest_clock_read(void) {
  was_read = true;
  guest_clock_advance(TICK);
  return now;
}

bool guest_clock_was_read(void) {
  bool answer = was_read;
  was_read = false;
  return answer;
}

static uint64_t start_of(clockid_t clock) {
  if (clock == CLOCK_MONOTONIC) return (uint64_t)guest_identity().rank;
  bool is_date = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
  return is_date ? WORLD_FIRST_SECOND * SECOND : 0;
}

static struct timeval as_timeval(uint64_t time) {
  return (struct timeval){(time_t)(time / SECOND), (long)(time % SECOND / MICROSECOND)};
}

// The C library's own versions of these four make no system call.

int clock_gettime(clockid_t clock, struct timespec *into) {
  uint64_t time = start_of(clock) + guest_clock_read();
  *into = (struct timespec){(time_t)(time / SECOND), (long)(time % SECOND)};
  return 0;
}

int timespec_get(struct timespec *into, int base) {
  return base == TIME_UTC ? clock_gettime(CLOCK_REALTIME, into) + base : 0;
}

int gettimeofday(struct timeval *restrict into, void *restrict zone) {
  *into = as_timeval(start_of(CLOCK_REALTIME) + guest_clock_read());
  if (zone) *(struct timezone *)zone = (struct timezone){0};
  return 0;
}

time_t time(time_t *into) {
  time_t seconds = as_timeval(start_of(CLOCK_REALTIME) + guest_clock_read()).tv_sec;
  return into ? *into = seconds : seconds;
}

// The C library itself goes on using the real id, with which it raises signals.
pid_t getpid(void) {
  return FIRST_ID + replay_identity.rank;
}

int kill(pid_t process, int signal) {
  if (process == getpid()) return raise(signal);
  errno = EPERM;
  return -1;
}

static long get_clock(const struct trapped *call) {
  return clock_gettime((clockid_t)call->arguments[0], (struct timespec *)call->arguments[1]);
}

static long get_times(const struct trapped *call) {
  long ticks = (long)(guest_clock_read() / (SECOND / TIMES_PER_SECOND));
  if (call->arguments[0]) *(struct tms *)call->arguments[0] = (struct tms){.tms_utime = ticks};
  return ticks;
}

static long get_usage(const struct trapped *call) {
  uint64_t used = (int)call->arguments[0] == RUSAGE_CHILDREN ? 0 : guest_clock_read();
  *(struct rusage *)call->arguments[1] = (struct rusage){.ru_utime = as_timeval(used)};
  return 0;
}

static long sleep_on_clock(const struct trapped *call) {
  const struct timespec *time = (const struct timespec *)call->arguments[2];
  if (time->tv_sec < 0 || (uint64_t)time->tv_nsec >= SECOND) return -EINVAL;
  uint64_t length = (uint64_t)time->tv_sec < END_OF_TIME / SECOND ? time->tv_sec * SECOND + time->tv_nsec : END_OF_TIME;
  uint64_t passed = call->arguments[1] & TIMER_ABSTIME ? start_of((clockid_t)call->arguments[0]) + now : 0;
  if (now) guest_clock_advance(length > passed ? length - passed : 0); // as in the check, it starts when first read
  return 0;
}

static uint64_t scramble(uint64_t value) {
  value = (value ^ value >> 32) * 0x9e3779b97f4a7c15U;
  value = (value ^ value >> 29) * 0xbf58476d1ce4e5b9U;
  return value ^ value >> 32;
}

long world_fill_random(uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    bytes[i] = (uint8_t)scramble(scramble((uint64_t)replay_identity.rank + 1) + ++draws);
  return (long)size;
}

static long get_random(const struct trapped *call) {
  return world_fill_random((uint8_t *)call->arguments[0], call->arguments[1]);
}

static long get_names(const struct trapped *call) {
  struct utsname *names = (struct utsname *)call->arguments[0];
  long result = traps_forward(call);
  if (!result) snprintf(names->nodename, sizeof names->nodename, "node%d", replay_identity.rank);
  return result;
}

const struct trap world_traps[] = {{SYS_clock_gettime, get_clock},
                                   {SYS_times, get_times},
                                   {SYS_getrusage, get_usage},
                                   {SYS_clock_nanosleep, sleep_on_clock},
                                   {SYS_getrandom, get_random},
                                   {SYS_uname, get_names},
                                   {0}};
