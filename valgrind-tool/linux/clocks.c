#include "linux/clocks.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>

#include "linux/signals.h"
#include "memory/access.h"
#include "rank/rank.h"
#include "step/verdicts.h"

#define SECOND 1000000000UL
#define MICROSECOND 1000UL
#define END_OF_TIME (1UL << 62)
#define TICK (channel->rules.tick)

enum { TIMES_PER_SECOND = 100 };

// Returns whether the timer's signal interrupts a sleep.
static bool pass(uint64_t nanoseconds) {
  rank->clock += least(nanoseconds, END_OF_TIME - least(rank->clock, END_OF_TIME - TICK));
  if (!rank->timer_deadline || rank->clock < rank->timer_deadline) return false;
  rank->timer_deadline = rank->timer_interval ? rank->clock + rank->timer_interval : 0;
  return signals_raise(SIGALRM);
}

void clocks_advance(uint64_t nanoseconds) {
  pass(nanoseconds);
}

uint64_t clocks_read(void) {
  rank->clock_was_read = true;
  pass(TICK);
  return rank->clock;
}

// Until the clock is first read, nobody can tell its time. It stands still, so that a loop that sleeps is a cycle.
uint64_t clocks_sleep(uint64_t nanoseconds) {
  if (!rank->clock && !rank->timer_deadline) return 0;
  uint64_t first = rank->timer_deadline ? least(nanoseconds, rank->timer_deadline - rank->clock) : nanoseconds;
  if (pass(first)) return nanoseconds - first;
  pass(nanoseconds - first);
  return 0;
}

uint64_t clocks_random(void) {
  return scramble(scramble((uint64_t)rank->identity.rank + 1) + ++rank->random_draws);
}

void clocks_fill_random(uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)clocks_random();
}

// The C library makes the names of temporary files from the monotonic clock, so that differs a little between ranks.
static uint64_t start_of(clockid_t clock) {
  if (clock == CLOCK_MONOTONIC) return (uint64_t)rank->identity.rank;
  bool is_date = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
  return is_date ? CLOCKS_FIRST_SECOND * SECOND : 0;
}

static uint64_t duration(uint64_t seconds, uint64_t nanoseconds) {
  return least(seconds, END_OF_TIME / SECOND) * SECOND + nanoseconds;
}

static struct timespec as_timespec(uint64_t time) {
  return (struct timespec){(time_t)(time / SECOND), (long)(time % SECOND)};
}

static struct timeval as_timeval(uint64_t time) {
  return (struct timeval){(time_t)(time / SECOND), (long)(time % SECOND / MICROSECOND)};
}

static uint64_t of_timeval(struct timeval time) {
  return duration(time.tv_sec, time.tv_usec * MICROSECOND);
}

static long get_clock(clockid_t clock, Addr time) {
  STORE(struct timespec, time) = as_timespec(start_of(clock) + clocks_read());
  return 0;
}

static long get_resolution(clockid_t clock, Addr time) {
  (void)clock;
  if (time) STORE(struct timespec, time) = as_timespec(TICK);
  return 0;
}

static long get_time_of_day(Addr time, Addr zone) {
  if (time) STORE(struct timeval, time) = as_timeval(start_of(CLOCK_REALTIME) + clocks_read());
  if (zone) STORE(struct timezone, zone) = (struct timezone){0};
  return 0;
}

static long get_seconds(Addr time) {
  long seconds = (long)((start_of(CLOCK_REALTIME) + clocks_read()) / SECOND);
  if (time) STORE(time_t, time) = seconds;
  return seconds;
}

static long get_times(Addr times) {
  long ticks = (long)(clocks_read() / (SECOND / TIMES_PER_SECOND));
  if (times) STORE(struct tms, times) = (struct tms){.tms_utime = ticks};
  return ticks;
}

static long get_usage(int who, Addr usage) {
  STORE(struct rusage, usage) = (struct rusage){.ru_utime = as_timeval(who == RUSAGE_CHILDREN ? 0 : clocks_read())};
  return 0;
}

static long sleep_on_clock(clockid_t clock, int flags, Addr wanted, Addr rest) {
  struct timespec time = LOAD(struct timespec, wanted);
  if (time.tv_sec < 0 || (uint64_t)time.tv_nsec >= SECOND) return -EINVAL;
  uint64_t length = duration(time.tv_sec, time.tv_nsec);
  if (flags & TIMER_ABSTIME) length -= least(length, start_of(clock) + rank->clock);
  uint64_t left = clocks_sleep(length);
  if (left && rest && !(flags & TIMER_ABSTIME)) STORE(struct timespec, rest) = as_timespec(left);
  return left ? -EINTR : 0;
}

static long sleep_for(Addr wanted, Addr rest) {
  return sleep_on_clock(CLOCK_MONOTONIC, 0, wanted, rest);
}

// Without descriptors, these are ways to sleep.
static void refuse_descriptors(bool some, bool endless) {
  if (some || endless) verdicts_undecided("waits for descriptors with select or poll, which Aislinn does not model");
}

static long select_nothing(int count, Addr reading, Addr writing, Addr exceptions, Addr time) {
  refuse_descriptors(count && (reading || writing || exceptions), !time);
  return sleep_for(time, 0);
}

static long poll_nothing(Addr descriptors, size_t count, int milliseconds) {
  refuse_descriptors(descriptors && count, milliseconds < 0);
  return clocks_sleep(milliseconds * (SECOND / 1000)) ? -EINTR : 0;
}

static uint64_t timer_left(void) {
  return rank->timer_deadline ? rank->timer_deadline - rank->clock : 0;
}

static void start_timer(uint64_t length, uint64_t interval) {
  rank->timer_deadline = length ? rank->clock + length : 0;
  rank->timer_interval = interval;
}

static long set_alarm(unsigned seconds) {
  long left = (long)((timer_left() + SECOND - 1) / SECOND);
  start_timer(seconds * SECOND, 0);
  return left;
}

// The timers of processor time never expire, since computing takes no time.
static long set_timer(int which, Addr new, Addr old) {
  struct itimerval before = {0}, wanted = new ? LOAD(struct itimerval, new) : before;
  if (which == ITIMER_REAL) before = (struct itimerval){as_timeval(rank->timer_interval), as_timeval(timer_left())};
  if (which == ITIMER_REAL && new) start_timer(of_timeval(wanted.it_value), of_timeval(wanted.it_interval));
  if (old) STORE(struct itimerval, old) = before;
  return 0;
}

static long get_timer(int which, Addr old) {
  return set_timer(which, 0, old);
}

static long get_random(Addr bytes, size_t size) {
  clocks_fill_random(access_store(bytes, size), size);
  return (long)size;
}

const struct syscall_row clocks_syscalls[] = {SYSCALL(clock_gettime, get_clock),
                                              SYSCALL(clock_getres, get_resolution),
                                              SYSCALL(gettimeofday, get_time_of_day),
                                              SYSCALL(time, get_seconds),
                                              SYSCALL(times, get_times),
                                              SYSCALL(getrusage, get_usage),
                                              SYSCALL(clock_nanosleep, sleep_on_clock),
                                              SYSCALL(nanosleep, sleep_for),
                                              SYSCALL(pselect6, select_nothing),
                                              SYSCALL(poll, poll_nothing),
                                              SYSCALL(alarm, set_alarm),
                                              SYSCALL(setitimer, set_timer),
                                              SYSCALL(getitimer, get_timer),
                                              SYSCALL(getrandom, get_random),
                                              {0}};
