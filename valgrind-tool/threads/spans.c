#include "threads/spans.h"

#include <pub_tool_debuginfo.h>

#include "memory/code.h"
#include "rank/keys.h"
#include "step/stacks.h"
#include "step/step.h"
#include "threads/spins.h"
#include "threads/study.h"

// At the entry of a function.
static Addr return_address(void) {
  return *(const Addr *)machine_sp();
}

static bool is_in_openmp(Addr pc) {
  const HChar *file = code_file_name(pc), *name;
  if (starts_with(file, "libgomp") || starts_with(file, "libomp") || starts_with(file, "libiomp")) return true;
  return VG_(get_fnname)(VG_(current_DiEpoch)(), pc, &name) &&
         (starts_with(name, "gomp_") || starts_with(name, "__kmp"));
}

// The C library's clone has no unwinding table, so its caller is looked at before.
void spans_note_start(void) {
  struct frame frames[MOST_FRAMES];
  size_t depth = stacks_frames(frames), own = 0;
  while (own + 1 < depth && code_owner(frames[own].pc) != CODE_PROGRAM) own++;
  rank->starting = (struct starting){keys_of(frames[own].pc), is_in_openmp(return_address())};
  if (!rank->thread_start) rank->thread_start = stacks_remember();
  if (rank->threads || channel->rules.edition < THREADED_EDITION) return;
  step_note_bound(BOUND_THREAD_RACES);
  step_note_bound(BOUND_THREAD_ORDERS);
}

void spans_begin(struct thread *thread) {
  const struct thread *parent = contexts_running();
  thread->origin = rank->starting.origin ? rank->starting.origin : keys_of(machine_pc());
  thread->is_pooled = rank->starting.is_pooled;
  thread->is_unjoined = !thread->is_pooled;
  rank->starting = (struct starting){0};
  if (!thread->is_pooled) return;
  thread->master = parent->is_pooled ? parent->master : rank->running;
  thread->phase = parent->phase;
}

void spans_note_join(Addr handle) {
  EACH_THREAD(thread) {
    if (!thread->is_unjoined || thread->handle != handle) continue;
    EDIT(*thread).is_unjoined = false;
    if (!thread->is_alive) contexts_remove(thread);
  }
}

void spans_note_detach(Addr handle) {
  EACH_THREAD(thread) {
    if (thread->is_unjoined && thread->handle == handle) EDIT(*thread).is_detached = true;
  }
}

// Returns whether the running thread has a pool.
static bool set_phase_of_pool(uint32_t phase) {
  bool has_pool = false;
  EACH_THREAD(thread) {
    if (!thread->is_alive || !thread->is_pooled || thread->master != rank->running) continue;
    EDIT(*thread).phase = phase;
    has_pool = true;
  }
  return has_pool;
}

// One function of the run-time library may jump to another.
void spans_enter_region(void) {
  if (rank->known.rules.threads == 1) step_note_bound(BOUND_ONE_THREAD);
  struct thread *thread = &EDIT(*contexts_running());
  if (thread->depth == MOST_NESTED_REGIONS || rank->team_sp == machine_sp()) return;
  thread->regions[thread->depth].sp = rank->team_sp = machine_sp();
  thread->regions[thread->depth].outer_phase = thread->phase;
  thread->phase = keys_of(return_address());
  if (!thread->depth++ && set_phase_of_pool(thread->phase) && !rank->thread_start)
    rank->thread_start = stacks_remember();
  spins_restart();
}

void spans_leave_regions(Addr sp) {
  struct thread *thread = &EDIT(*contexts_running());
  while (thread->depth && sp > thread->regions[thread->depth - 1].sp) {
    thread->phase = (uint32_t)thread->regions[--thread->depth].outer_phase;
    thread->regions[thread->depth].sp = thread->regions[thread->depth].outer_phase = 0;
  }
  rank->team_sp = thread->depth ? thread->regions[thread->depth - 1].sp : 0;
  if (!thread->depth) set_phase_of_pool(0);
}

void spans_enter_barrier(void) {
  if (contexts_running()->phase && code_owner(return_address()) != CODE_SYSTEM)
    EDIT(*contexts_running()).phase = keys_of(return_address());
}

static bool can_run(const struct thread *thread) {
  return thread->is_alive && (thread->status == THREAD_RUNNABLE || thread->status == THREAD_RESTING);
}

// A worker that sleeps until its next job has most likely been waited for, and so has a detached thread that has ended,
// as Python's do. Nothing here can tell, so the contrary platform tries them as well.
static bool may_be_at_work(const struct thread *thread) {
  if (thread->is_pooled) return thread_number(thread) == rank->running && !thread->phase;
  bool is_idle =
      thread->is_alive ? thread->status == THREAD_BLOCKED || thread->status == THREAD_TIMED : thread->is_detached;
  if (!is_idle || study_has(TOPIC_THREADS, thread->origin)) return true;
  step_note_bound(BOUND_IDLE_THREADS);
  return host_world()->rules.slow_threads;
}

// The running thread is among those that can run.
void spans_note_call(void) {
  bool has_company = contexts_have_company();
  EACH_THREAD(thread) {
    if (thread->phase && can_run(thread) && has_company)
      study_teach((struct lesson_head){TOPIC_THREADS, .key = thread->phase});
    if (thread->origin && may_be_at_work(thread))
      study_teach((struct lesson_head){TOPIC_THREADS, .key = thread->origin});
  }
}

bool spans_are_watched(void) {
  EACH_THREAD(thread) {
    if (thread->is_alive && study_has(TOPIC_THREADS, thread->origin)) return true;
    if (can_run(thread) && study_has(TOPIC_THREADS, thread->phase)) return true;
  }
  return false;
}
