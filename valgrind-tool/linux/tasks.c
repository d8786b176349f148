#include "linux/tasks.h"

#include <errno.h>
#include <linux/futex.h>
#include <sched.h>
#include <time.h>

#include <pub_tool_debuginfo.h>

#include "linux/fortran.h"
#include "linux/handlers.h"
#include "linux/process.h"
#include "memory/access.h"
#include "memory/claims.h"
#include "rank/frames.h"
#include "step/handovers.h"
#include "step/step.h"
#include "step/verdicts.h"
#include "threads/scheduler.h"
#include "threads/spans.h"
#include "threads/study.h"
#include "world/clocks.h"
#include "world/identity.h"
#include "world/times.h"

bool tasks_may_start(void) {
  return booted && channel->rules.edition >= THREADED_EDITION;
}

// The C library's clone has no frame, and no unwinding table at its system call.
static void return_to_caller(void) {
  if (!VG_(has_CF_info)(machine_pc())) machine_return_to_call();
}

static _Noreturn void refuse(const char *reason) {
  return_to_caller();
  verdicts_undecided("%s", reason);
}

// The C library gives a new thread the stack of one that has ended, whether that was joined or detached.
static struct thread *free_entry(Addr handle) {
  EACH_THREAD(thread) {
    if (!thread->is_alive && thread->is_unjoined && thread->handle == handle) contexts_remove(thread);
  }
  size_t number = 1;
  while (number < MOST_THREADS && (threads[number].is_alive || threads[number].is_unjoined)) number++;
  if (number == MOST_THREADS) refuse("has more than 256 threads at once: use fewer for the check");
  rank->threads = (uint16_t)most(rank->threads, number + 1);
  return &EDIT(threads[number]);
}

static struct stack stack_below(Addr sp) {
  const struct block *block = is_between(sp, HEAP_ZONE, HEAP_END) ? heap_find(&rank->program_heap, sp) : NULL;
  if (!block) refuse("starts a thread on a stack that isn't allocated: leave pthread_attr_setstack out for the check");
  return (struct stack){block_start(block) + (block->kind == BLOCK_MAPPED ? PAGE : 0), sp, block_end(block)};
}

static long start_task(uint64_t flags, Addr sp, Addr parent_id, Addr child_id, Addr thread_pointer) {
  if (!(flags & CLONE_THREAD)) {
    return_to_caller();
    return process_start();
  }
  if (!tasks_may_start())
    refuse("starts a thread, and each rank is checked with one: run it with its threads turned off");
  if (!study_know(TOPIC_THREADS)) return ELSEWHERE;
  if (!rank->threads) EDIT(*threads).is_alive = true;
  struct stack stack = stack_below(sp);
  struct thread *thread = free_entry(thread_pointer);
  *thread = (struct thread){.is_alive = true, .handle = thread_pointer, .stack = stack};
  if (flags & CLONE_CHILD_CLEARTID) thread->id_address = child_id;
  x87_settle(&rank->x87);
  thread->context = (struct context){.x87 = rank->x87, rank->sse_control, rank->blocked_signals};
  machine_begin_thread(&thread->context.cpu, sp, flags & CLONE_SETTLS ? thread_pointer : machine_thread_pointer());
  frames_prepare(stack);
  spans_begin(thread);
  int id = contexts_id(thread_number(thread));
  if (flags & CLONE_PARENT_SETTID) STORE(int, parent_id) = id;
  EDIT(*guest.has_threads) = true;
  handovers_note_birth(thread_number(thread));
  scheduler_expect(TURN_START);
  return id;
}

static long end_task(uint8_t status) {
  if (!contexts_have_company()) return process_exit(rank->threads && rank->running ? 0 : status);
  if (contexts_running()->id_address) STORE(int, contexts_running()->id_address) = 0;
  scheduler_end_thread();
  return 0;
}

static long get_id(void) {
  return rank->running ? contexts_id(rank->running) : identity_process();
}

static long set_id_address(void) {
  return contexts_id(0);
}

static _Noreturn void wait_in_vain(void) {
  if (fortran_waits_for_unit()) {
    verdicts_finding(FINDING_RUNTIME_ERROR, "the rank hangs: it uses a unit amid another statement on the same unit");
    verdicts_die();
  }
  verdicts_undecided("waits for a lock or a condition that only another thread could release");
}

// The result is that of a time-out, until the thread is woken.
static long await_futex(Addr word, int operation, uint32_t expected, Addr time) {
  if (LOAD(uint32_t, word) != expected) return -EAGAIN;
  if (claims_are_mirrors(word))
    verdicts_undecided("sleeps on a lock or a condition in a shared window: use atomics or MPI_Win_lock for the check");
  if (!rank->threads && !(time && tasks_may_start())) wait_in_vain();
  uint64_t length = 0;
  int clock = operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  if (time && !times_read_length(clock, (operation & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET, time, &length))
    return -EINVAL;
  if (rank->threads)
    scheduler_block(word, time, length);
  else
    clocks_sleep(length);
  return -ETIMEDOUT;
}

// Waiters must allow for being woken without cause, so all are: which comes first is then a choice like any other.
static long use_futex(Addr word, int operation, uint32_t value, Addr time) {
  switch (operation & FUTEX_CMD_MASK) {
  case FUTEX_WAIT:
  case FUTEX_WAIT_BITSET: return await_futex(word, operation, value, time);
  case FUTEX_WAKE:
  case FUTEX_WAKE_BITSET:
  case FUTEX_REQUEUE:
  case FUTEX_CMP_REQUEUE: return (long)least(scheduler_wake(word), value);
  default:
    if (contexts_have_company())
      verdicts_undecided("uses a mutex that passes priorities on: use a plain one for the check");
    return 0;
  }
}

static long yield(void) {
  scheduler_expect(TURN_REST);
  return 0;
}

// A thread that ends with a robust mutex held leaves it locked here.
const struct syscall_row tasks_syscalls[] = {SYSCALL(clone, start_task),
                                             SYSCALL(exit, end_task),
                                             SYSCALL(gettid, get_id),
                                             SYSCALL(set_tid_address, set_id_address),
                                             SYSCALL(set_robust_list, handlers_succeed),
                                             SYSCALL(futex, use_futex),
                                             SYSCALL(sched_yield, yield),
                                             {0}};
