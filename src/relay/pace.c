#include "relay/pace.h"

#include <sys/prctl.h>
#include <time.h>

// In nanoseconds. A packet that ends a silence is late by at most a share of that silence, between these limits.
enum { SHORTEST_SLEEP = 20000, LONGEST_SLEEP = 4000000, TIMER_SLACK = 1000 };
enum { SHARES = 4 };

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

struct pace pace_start(void) {
  prctl(PR_SET_TIMERSLACK, (unsigned long)TIMER_SLACK);
  return (struct pace){now()};
}

static int64_t sleep_after(int64_t silence) {
  int64_t share = silence / SHARES;
  return share < SHORTEST_SLEEP ? SHORTEST_SLEEP : share > LONGEST_SLEEP ? LONGEST_SLEEP : share;
}

void pace_wait(struct pace *pace, bool moved, struct pollfd *descriptors, nfds_t count) {
  if (moved) pace->last_move = now();
  struct timespec limit = {.tv_nsec = moved ? 0 : sleep_after(now() - pace->last_move)};
  ppoll(descriptors, count, &limit, NULL);
}
