#include "replay/turns.h"

#include <linux/futex.h>
#include <sys/syscall.h>

#include "replay/linux.h"
#include "replay/recording.h"
#include "replay/replay.h"
#include "world/clocks.h"

struct turn_taker turn_takers[MOST_THREADS];

static _Thread_local uint32_t own __attribute__((tls_model("initial-exec")));
static size_t next; // among the handovers
static bool has_begun, are_free;
static enum company company;
static uint64_t progress;
static long ending; // the kernel's id of a thread that has handed over for good

bool turns_have_begun(void) {
  return has_begun;
}

uint32_t turns_own(void) {
  return own;
}

enum company turns_company(void) {
  return company;
}

bool turns_are_free(void) {
  return are_free;
}

uint64_t turns_progress(void) {
  return progress;
}

// Who joins a thread looks at what the kernel clears once that is gone.
static void await_turn(void) {
  uint32_t *has_turn = &turn_takers[own].has_turn;
  while (!__atomic_load_n(has_turn, __ATOMIC_ACQUIRE)) REAL(futex, (long)has_turn, FUTEX_WAIT_PRIVATE, 0, 0);
  while (ending && !REAL(tgkill, REAL(getpid, 0), ending, 0)) REAL(sched_yield, 0);
  ending = 0;
}

static void hand_to(uint32_t number) {
  if (number == own) return;
  bool goes_on = turn_takers[own].is_alive;
  if (!goes_on && own) ending = REAL(gettid, 0);
  turn_takers[own].has_turn = false;
  __atomic_store_n(&turn_takers[number].has_turn, true, __ATOMIC_RELEASE);
  REAL(futex, (long)&turn_takers[number].has_turn, FUTEX_WAKE_PRIVATE, 1);
  if (goes_on) await_turn();
}

static bool is_in_order(uint32_t point) {
  return point == TURN_ENTER || point == TURN_CALL || point == TURN_LEAVE || point == TURN_BIRTH || point == TURN_START;
}

// The index of the next of those points, or past the last handover.
static size_t find_in_order(struct handover *found) {
  size_t index = next;
  while (recording_handover(index, found) && !is_in_order(found->point)) index++;
  return index;
}

static bool peek(struct handover *handover) {
  for (; recording_handover(next, handover); next++) {
    if (handover->point != TURN_TIME_OUT) return true;
    turn_takers[handover->thread].has_timed_out = true;
    clocks_reach(handover->clock);
  }
  return false;
}

bool turns_is_next(enum turn_point point) {
  struct handover handover;
  return peek(&handover) && handover.point == point && handover.thread == own;
}

// The check may have preempted the thread on its way there.
bool turns_is_lock_next(const void *caller) {
  struct handover handover;
  size_t index = next;
  while (has_begun && recording_handover(index++, &handover)) {
    if (handover.thread != own || handover.point == TURN_RESUME || handover.point == TURN_PREEMPT) continue;
    return handover.point == TURN_LOCK && handover.caller == (uintptr_t)caller % CALLER_RANGE;
  }
  return false;
}

// A thread that waits for a futex may be resumed without cause.
static bool follow(void) {
  struct handover resumed;
  next++;
  are_free = false;
  if (!peek(&resumed)) return false;
  next++;
  company = resumed.company;
  if (turn_takers[resumed.thread].is_alive) hand_to(resumed.thread);
  return true;
}

static bool can_run(const struct turn_taker *thread) {
  return thread->is_alive && !thread->is_held && (!thread->futex || *thread->futex != thread->expected);
}

static bool pass_freely(enum turn_point point) {
  struct handover due;
  are_free = true;
  if (point == TURN_WAKE || point == TURN_LOCK) return true;
  for (uint32_t i = 1; i <= MOST_THREADS; i++) {
    if (!can_run(&turn_takers[(own + i) % MOST_THREADS])) continue;
    hand_to((own + i) % MOST_THREADS);
    return true;
  }
  if (!recording_handover(find_in_order(&due), &due) || due.point == TURN_BIRTH) return false;
  turn_takers[due.thread].has_timed_out = true;
  hand_to(due.thread);
  return true;
}

static _Noreturn void diverge(void) {
  replay_stop("its threads take another way than in the check, perhaps because they race");
}

static bool pass_in_order(enum turn_point point) {
  for (struct handover due;;) {
    size_t index = find_in_order(&due);
    if (!recording_handover(index, &due)) return false;
    if (due.thread == own && due.point == point) {
      next = index;
      return follow();
    }
    if (due.point == TURN_BIRTH) recording_handover(index + 1, &due);
    if (due.thread == own || !turn_takers[due.thread].is_alive) diverge();
    are_free = true;
    hand_to(due.thread);
  }
}

// A thread that was preempted may well come to its next point before the timer has gone off.
bool turns_pass(enum turn_point point) {
  if (!has_begun) return true;
  progress |= 1;
  bool goes_on = true;
  turn_takers[own].is_held = is_in_order(point);
  while (goes_on && point != TURN_PREEMPT && point != TURN_END && turns_is_next(TURN_PREEMPT)) goes_on = follow();
  turn_takers[own].is_alive = point != TURN_END;
  if (goes_on)
    goes_on = turns_is_next(point) ? follow() : is_in_order(point) ? pass_in_order(point) : pass_freely(point);
  if (point == TURN_END) return goes_on;
  turn_takers[own].is_held = false;
  progress = (progress | 1) + 1;
  return goes_on;
}

uint32_t turns_admit(void) {
  struct handover birth, start;
  turn_takers[own].is_alive = has_begun = true;
  turn_takers[own].has_turn = true;
  for (;;) {
    size_t index = find_in_order(&birth);
    if (!recording_handover(index, &birth)) replay_stop("the schedule ends as it starts a thread");
    if (birth.point != TURN_BIRTH || !recording_handover(index + 1, &start)) start = birth;
    if (start.thread == own && birth.point == TURN_BIRTH && !turn_takers[birth.thread].is_alive) {
      next = index + 1;
      turn_takers[birth.thread] = (struct turn_taker){.is_alive = true};
      return birth.thread;
    }
    if (start.thread == own && birth.point != TURN_BIRTH) diverge();
    are_free = true;
    hand_to(start.thread == own ? birth.thread : start.thread);
  }
}

void turns_arrive(uint32_t number) {
  own = number;
  await_turn();
  progress = (progress | 1) + 1;
}
