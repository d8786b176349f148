#include "replay/threads.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include "protocol/guest.h"
#include "replay/recording.h"
#include "replay/replay.h"
#include "replay/turns.h"
#include "world/world.h"

#define OWN(type) static _Thread_local __attribute__((tls_model("initial-exec"))) type

enum { TICK = 10000 }; // microseconds of computation

OWN(unsigned) calls;   // of MPI
OWN(unsigned) trapped; // system calls
OWN(bool) has_slept;
OWN(bool) sleeps_long;

static struct start {
  void *(*routine)(void *);
  void *argument;
} starts[MOST_THREADS];

static void pass(enum turn_point point) {
  if (!turns_pass(point)) replay_stop("the schedule ends while its threads are here");
}

static void *run(void *start) {
  turns_arrive((uint32_t)((struct start *)start - starts));
  return starts[turns_own()].routine(starts[turns_own()].argument);
}

int pthread_create(pthread_t *restrict thread, const pthread_attr_t *restrict attributes, void *(*routine)(void *),
                   void *restrict argument) {
  __typeof__(pthread_create) *create = (__typeof__(create))dlsym(RTLD_NEXT, "pthread_create");
  trapped++;
  struct start *start = &starts[turns_admit()];
  *start = (struct start){routine, argument};
  errno = create(thread, attributes, run, start);
  if (errno) replay_fail("start a thread");
  pass(TURN_START);
  trapped--;
  return 0;
}

static long await_futex(const uint32_t *word, uint32_t expected, bool is_timed) {
  struct turn_taker *own = &turn_takers[turns_own()];
  if (*word != expected) return -EAGAIN;
  own->futex = word;
  own->expected = expected;
  own->has_timed_out = false;
  pass(TURN_WAIT);
  own->futex = NULL;
  return is_timed && own->has_timed_out ? -ETIMEDOUT : 0;
}

static long wake(const uint32_t *word, uint32_t most) {
  uint32_t count = 0;
  for (struct turn_taker *thread = turn_takers; thread < turn_takers + MOST_THREADS; thread++) {
    if (thread->futex != word || thread->has_timed_out) continue;
    thread->futex = NULL;
    count++;
  }
  if (count) pass(TURN_WAKE);
  return count < most ? count : most;
}

static long use_futex(const struct trapped *call) {
  if (!turns_have_begun()) return linux_call(call);
  const uint32_t *word = (const uint32_t *)call->arguments[0];
  long operation = call->arguments[1] & FUTEX_CMD_MASK;
  if (operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET) return wake(word, (uint32_t)call->arguments[2]);
  return await_futex(word, (uint32_t)call->arguments[2], call->arguments[3]);
}

static long yield(const struct trapped *call) {
  (void)call;
  has_slept = true;
  return 0;
}

// The last thread ends the process, and so comes to no point.
static long end_thread(const struct trapped *call) {
  size_t alive = 0;
  for (size_t i = 0; i < MOST_THREADS; i++) alive += turn_takers[i].is_alive;
  if (alive > 1) pass(TURN_END);
  return linux_call(call);
}

const struct trap threads_traps[] = {{SYS_futex, use_futex}, {SYS_sched_yield, yield}, {SYS_exit, end_thread}, {0}};

bool host_sleep(uint64_t nanoseconds) {
  has_slept = true;
  return sleeps_long = nanoseconds >= LONG_SLEEP && turns_have_begun() && turns_is_next(TURN_WAIT);
}

void threads_begin_trap(void) {
  trapped++;
}

void threads_end_trap(void) {
  enum turn_point point = sleeps_long ? TURN_WAIT : TURN_REST;
  bool is_point = has_slept;
  has_slept = sleeps_long = false;
  if (is_point) pass(point);
  trapped--;
}

// A thread that has come to no point for a whole tick is taken to be where the check preempted it.
static void on_tick(int signal) {
  static uint64_t before;
  (void)signal;
  if (!turns_have_begun() || !turn_takers[turns_own()].has_turn || calls || trapped || turns_progress() % 2) return;
  bool is_stuck = before == turns_progress();
  before = turns_progress();
  int error_number = errno;
  if (is_stuck && (turns_is_next(TURN_PREEMPT) || turns_are_free())) pass(TURN_PREEMPT);
  errno = error_number;
}

bool threads_start(void) {
  struct handover handover;
  size_t count = 0;
  bool preempts = false;
  for (; recording_handover(count, &handover); count++) preempts |= handover.point == TURN_PREEMPT;
  if (!preempts) return count;
  sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART}, NULL);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, TICK}, {0, TICK}}, NULL);
  return true;
}

bool guest_has_threads(void) {
  return turns_have_begun();
}

struct guest_thread guest_thread(void) {
  return (struct guest_thread){turns_own(), turns_company()};
}

void guest_enter_call(enum call_manner manner) {
  (void)manner;
  calls++;
  pass(TURN_ENTER);
}

void guest_leave_call(bool gives_way) {
  (void)gives_way;
  pass(TURN_LEAVE);
  calls--;
}

uint64_t guest_take_thread_start(void) {
  return 0;
}
