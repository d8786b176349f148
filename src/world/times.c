#include "world/times.h"

#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>

#include "world/clocks.h"

#define MICROSECOND 1000UL

enum { TIMES_PER_SECOND = 100 };

// The C library makes the names of temporary files from the monotonic clock, so that differs a little between ranks.
static uint64_t start_of(clockid_t clock) {
  if (clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID) return 0;
  if (clock == CLOCK_MONOTONIC) return clocks_start() + (uint64_t)host_world()->identity.rank;
  bool is_date = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
  return clocks_start() + (is_date ? host_world()->rules.first_second * SECOND : 0);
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

static long get_clock(clockid_t clock, uintptr_t time) {
  STORE(struct timespec, time) = as_timespec(start_of(clock) + clocks_read_used());
  return 0;
}

static long get_resolution(clockid_t clock, uintptr_t time) {
  (void)clock;
  if (time) STORE(struct timespec, time) = as_timespec(host_common_rules()->tick);
  return 0;
}

static long get_time_of_day(uintptr_t time, uintptr_t zone) {
  if (time) STORE(struct timeval, time) = as_timeval(start_of(CLOCK_REALTIME) + clocks_read_used());
  if (zone) STORE(struct timezone, zone) = (struct timezone){0};
  return 0;
}

static long get_seconds(uintptr_t time) {
  long seconds = (long)((start_of(CLOCK_REALTIME) + clocks_read_used()) / SECOND);
  if (time) STORE(time_t, time) = seconds;
  return seconds;
}

static long get_times(uintptr_t times) {
  long ticks = (long)(clocks_read_used() / (SECOND / TIMES_PER_SECOND));
  if (times) STORE(struct tms, times) = (struct tms){.tms_utime = ticks};
  return ticks;
}

static long get_usage(int who, uintptr_t usage) {
  STORE(struct rusage, usage) =
      (struct rusage){.ru_utime = as_timeval(who == RUSAGE_CHILDREN ? 0 : clocks_read_used())};
  return 0;
}

bool times_read_length(int clock, bool is_absolute, uintptr_t wanted, uint64_t *length) {
  struct timespec time = LOAD(struct timespec, wanted);
  if (time.tv_sec < 0 || (uint64_t)time.tv_nsec >= SECOND) return false;
  *length = duration(time.tv_sec, time.tv_nsec);
  if (is_absolute) *length -= least(*length, start_of(clock) + host_world()->clock);
  return true;
}

static long sleep_on_clock(clockid_t clock, int flags, uintptr_t wanted, uintptr_t rest) {
  uint64_t length;
  if (!times_read_length(clock, flags & TIMER_ABSTIME, wanted, &length)) return -EINVAL;
  uint64_t left = clocks_sleep(length);
  if (left && rest && !(flags & TIMER_ABSTIME)) STORE(struct timespec, rest) = as_timespec(left);
  return left ? -EINTR : 0;
}

static long sleep_for(uintptr_t wanted, uintptr_t rest) {
  return sleep_on_clock(CLOCK_MONOTONIC, 0, wanted, rest);
}

// Without descriptors, these are ways to sleep.
static void refuse_descriptors(bool some, bool endless) {
  if (some || endless) host_give_up("waits for descriptors with select or poll, which Aislinn does not model");
}

static long select_nothing(int count, uintptr_t reading, uintptr_t writing, uintptr_t exceptions, uintptr_t time) {
  refuse_descriptors(count && (reading || writing || exceptions), !time);
  return sleep_for(time, 0);
}

static long poll_nothing(uintptr_t descriptors, size_t count, int milliseconds) {
  refuse_descriptors(descriptors && count, milliseconds < 0);
  return clocks_sleep(milliseconds * (SECOND / 1000)) ? -EINTR : 0;
}

static long poll_nothing_for(uintptr_t descriptors, size_t count, uintptr_t time) {
  refuse_descriptors(descriptors && count, !time);
  return sleep_for(time, 0);
}

static long set_alarm(unsigned seconds) {
  long left = (long)((clocks_timer_left() + SECOND - 1) / SECOND);
  clocks_start_timer(seconds * SECOND, 0);
  return left;
}

// The timers of processor time never expire, since no timer sees computation.
static long set_timer(int which, uintptr_t new, uintptr_t old) {
  struct itimerval before = {0}, wanted = new ? LOAD(struct itimerval, new) : before;
  if (which == ITIMER_REAL)
    before = (struct itimerval){as_timeval(host_world()->timer_interval), as_timeval(clocks_timer_left())};
  if (which == ITIMER_REAL && new) clocks_start_timer(of_timeval(wanted.it_value), of_timeval(wanted.it_interval));
  if (which != ITIMER_REAL && of_timeval(wanted.it_value)) host_note_idle_timer();
  if (old) STORE(struct itimerval, old) = before;
  return 0;
}

static long get_timer(int which, uintptr_t old) {
  return set_timer(which, 0, old);
}

const struct syscall_row times_syscalls[] = {SYSCALL(clock_gettime, get_clock),
                                             SYSCALL(clock_getres, get_resolution),
                                             SYSCALL(gettimeofday, get_time_of_day),
                                             SYSCALL(time, get_seconds),
                                             SYSCALL(times, get_times),
                                             SYSCALL(getrusage, get_usage),
                                             SYSCALL(clock_nanosleep, sleep_on_clock),
                                             SYSCALL(nanosleep, sleep_for),
                                             SYSCALL(pselect6, select_nothing),
                                             SYSCALL(poll, poll_nothing),
                                             SYSCALL(ppoll, poll_nothing_for),
                                             SYSCALL(alarm, set_alarm),
                                             SYSCALL(setitimer, set_timer),
                                             SYSCALL(getitimer, get_timer),

                                             {0}};
