#include "threads/scheduler.h"

#include <errno.h>

#include "step/handovers.h"
#include "step/output.h"
#include "step/stacks.h"
#include "step/step.h"
#include "step/touches.h"
#include "threads/atomics.h"
#include "threads/locks.h"
#include "threads/spans.h"
#include "threads/spins.h"
#include "threads/table.h"
#include "world/clocks.h"
#include "world/numbers.h"

// Threads that only rest may do so for ever, which the model can tell.
enum { MOST_RESTS = 1024 };

// What a thread that is preempted takes to have passed. Python's threads ask for their lock after 5 ms.
#define SLICE (SECOND / 100)

// None of this outlasts a step.
static bool is_expected;
static enum turn_point expected;
static uint64_t rests, rests_step;     // in a row, and the step that they were in
static const struct thread *preempted; // last in that step, unless it has come to another point since

struct census {
  size_t runnable, in_call, timed; // among those at work
  struct thread *next;             // that can run, after the last that did
  struct thread *earliest;         // of the timed
  struct thread *idle;             // a pooled one that is on its way to sleep
};

static struct census take_census(uint16_t last) {
  struct census census = {0};
  for (size_t i = 1; i <= rank->threads; i++) {
    struct thread *thread = &threads[(last + i) % rank->threads];
    if (!thread->is_alive || thread->status == THREAD_BLOCKED) continue;
    if (thread->status == THREAD_IN_CALL) {
      census.in_call++;
    } else if (!thread_is_at_work(thread)) {
      if (thread->status != THREAD_TIMED) census.idle = thread;
    } else if (thread->status == THREAD_TIMED) {
      census.timed++;
      if (!census.earliest || thread->deadline < census.earliest->deadline) census.earliest = thread;
    } else if (!census.runnable++) {
      census.next = thread;
    }
  }
  return census;
}

// NULL if the model is to choose.
static struct thread *choose(enum turn_point point) {
  struct thread *own = contexts_running();
  struct census census = take_census(rank->running);
  bool may_rest = rests < MOST_RESTS;
  if (point == TURN_CALL) return census.runnable || census.timed || census.in_call > 1 ? NULL : own;
  if (census.idle && may_rest) return census.idle;
  if (census.in_call || !may_rest || (census.runnable > 1 && spans_are_watched())) return NULL;
  // One that spins around a mutex may be preempted with it each time, and so has to let those in that it wakes.
  bool gives_way = point == TURN_WAKE && own == preempted;
  if (own->is_alive && own->status == THREAD_RUNNABLE && !gives_way) return own;
  return census.runnable ? census.next : census.earliest;
}

static void end_turn(enum turn_point point, bool is_amid_code) {
  struct thread *own = &EDIT(*contexts_running());
  own->is_preempted = point == TURN_PREEMPT;
  if (!is_amid_code) machine_clear_scratch();
  if (point != TURN_END && point != TURN_CALL) own->place = stacks_remember();
  contexts_save(machine_sp() - (is_amid_code ? RED_ZONE : 0));
  if (point != TURN_END) return;
  own->context = (struct context){0};
  if (!own->is_unjoined) contexts_remove(own);
}

static void wait_alone(bool is_amid_code) {
  EDIT(*contexts_running()).status = THREAD_RUNNABLE;
  handovers_stay();
  table_emit();
  (is_amid_code ? step_suspend_amid_code : step_suspend)();
}

static void pass(enum turn_point point, bool is_amid_code) {
  bool is_rest = point == TURN_REST || point == TURN_PREEMPT;
  rests = is_rest && rests_step == stacks_step() ? rests + 1 : is_rest;
  if (rests_step != stacks_step()) preempted = NULL;
  rests_step = stacks_step();
  handovers_note(point);
  spins_restart();
  struct thread *own = contexts_running(), *next = choose(point);
  ASSERT(own);
  if (point == TURN_PREEMPT || own == preempted) preempted = point == TURN_PREEMPT ? own : NULL;
  if (next == own && point == TURN_CALL) {
    wait_alone(is_amid_code);
  } else if (next == own && own->status != THREAD_TIMED) {
    EDIT(*own).status = THREAD_RUNNABLE;
    handovers_stay();
  } else if (next) {
    end_turn(point, is_amid_code);
    handovers_resume(thread_number(next));
  } else {
    touches_report();
    end_turn(point, is_amid_code);
    table_emit();
    output_record(RECORD_SWITCH);
    step_suspend_between_turns();
  }
}

static void stay(enum turn_point point) {
  handovers_note(point);
  handovers_stay();
}

void scheduler_enter_call(enum call_manner manner) {
  EDIT(*contexts_running()).calls++;
  if (manner != MANNER_QUIET) {
    spans_note_call();
    locks_note_call();
  }
  if (manner == MANNER_ACTING || (manner == MANNER_WAITING && take_census(rank->running).idle))
    pass(TURN_ENTER, false);
  else
    stay(TURN_ENTER);
}

void scheduler_leave_call(bool gives_way) {
  struct thread *own = &EDIT(*contexts_running());
  own->calls -= own->calls > 0;
  if (gives_way)
    pass(TURN_LEAVE, false);
  else
    stay(TURN_LEAVE);
}

static void wait(bool is_amid_code) {
  struct thread *own = &EDIT(*contexts_running());
  own->status = THREAD_IN_CALL;
  own->has_polled = true;
  pass(TURN_CALL, is_amid_code);
}

void scheduler_wait(bool gives_way) {
  if (gives_way) {
    wait(false);
    return;
  }
  table_emit();
  step_suspend();
}

void scheduler_wait_amid_code(void) {
  if (rank->threads)
    wait(true);
  else
    step_suspend_amid_code();
}

// A loop of polls comes to its next poll anyway, so a sleep between them needn't end the turn.
static void rest(enum turn_point point) {
  if (atomics_find_spin() || !rank->threads) return;
  struct thread *own = &EDIT(*contexts_running());
  bool gives_way = (contexts_have_company() || !thread_is_at_work(own)) && !(own->has_polled && point == TURN_REST);
  own->has_polled = false;
  if (!gives_way) {
    if (point == TURN_REST) stay(point);
    return;
  }
  EACH_THREAD(thread) {
    if (thread->status == THREAD_TIMED && thread->deadline <= rank->known.clock + (point == TURN_PREEMPT ? SLICE : 0))
      handovers_expire(thread_number(thread));
  }
  own->status = THREAD_RESTING;
  pass(point, true);
}

void scheduler_preempt(void) {
  if (!contexts_running()->calls) rest(TURN_PREEMPT);
}

void scheduler_stop_at_lock(void) {
  pass(TURN_LOCK, true);
}

void scheduler_begin_syscall(void) {
  is_expected = false;
}

void scheduler_expect(enum turn_point point) {
  is_expected = true;
  expected = point;
}

void scheduler_end_syscall(void) {
  if (!is_expected) return;
  if (expected == TURN_REST)
    rest(expected);
  else
    pass(expected, true);
}

void scheduler_block(Addr futex, bool is_timed, uint64_t nanoseconds) {
  struct thread *own = &EDIT(*contexts_running());
  own->status = is_timed ? THREAD_TIMED : THREAD_BLOCKED;
  own->futex = futex;
  own->deadline = is_timed ? rank->known.clock + nanoseconds : 0;
  scheduler_expect(TURN_WAIT);
}

int scheduler_wake(Addr futex) {
  int count = 0;
  EACH_THREAD(thread) {
    if (!futex || thread->futex != futex) continue;
    EDIT(*thread).status = THREAD_RUNNABLE;
    thread->futex = thread->deadline = thread->context.cpu.guest_RAX = 0;
    count++;
  }
  if (count) scheduler_expect(TURN_WAKE);
  return count;
}

void scheduler_end_thread(void) {
  struct thread *own = &EDIT(*contexts_running());
  scheduler_wake(own->id_address);
  own->is_alive = own->has_polled = false;
  scheduler_expect(TURN_END);
}
