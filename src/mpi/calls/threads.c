#include "mpi/calls/threads.h"

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "mpi/calls/library.h"
#include "mpi/calls/report.h"
#include "protocol/functions.h"

struct probed {
  uint64_t context, stack;
  uint64_t taker; // the stack of another thread's receive that may have taken the message since
  int source, tag;
};

static _Thread_local bool is_main __attribute__((tls_model("initial-exec")));

// By thread.
static struct entry *calls[MOST_THREADS];
static struct probed probes[MOST_THREADS];
static size_t thread_count;

static volatile uint32_t sleepers; // the compiler takes a system call to leave it alone
static uint32_t change;            // a futex, which stays 0

void threads_start(void) {
  is_main = true;
  guest_take_thread_start();
}

bool threads_is_main(void) {
  return is_main;
}

// Each session may have a main thread of its own.
static int level(void) {
  if (library.has_multiple_session || (library.phase != INITIALIZED && !library.sessions)) return MPI_THREAD_MULTIPLE;
  return library.sessions && library.thread_level != MPI_THREAD_MULTIPLE ? MPI_THREAD_SERIALIZED : library.thread_level;
}

static const char *level_name(void) {
  return level() == MPI_THREAD_SINGLE     ? "MPI_THREAD_SINGLE"
         : level() == MPI_THREAD_FUNNELED ? "MPI_THREAD_FUNNELED"
                                          : "MPI_THREAD_SERIALIZED";
}

// A call that another thread is in, and that uses MPI at least so; or NULL.
static const struct entry *other_call(enum thread_use least) {
  for (size_t thread = 0; thread < thread_count; thread++)
    if (thread != current->thread.number && calls[thread] && calls[thread]->thread.use >= least) return calls[thread];
  return NULL;
}

static void report_beside(enum finding_kind kind, const struct entry *other, const char *rule) {
  report_remark(&(struct remark){kind, .label = "is in this call meanwhile", .stack = other->stack},
                "thread %d calls it while thread %d is in %s%s", current->thread.number, other->thread.number,
                function_name(other->call[0]), rule);
}

static void report_stranger(enum finding_kind kind, const char *rule) {
  report_remark(&(struct remark){kind, .label = "initialised", .stack = library.started},
                "thread %d calls it, but %s allows only the thread that initialised MPI", current->thread.number, rule);
}

static void check_level(bool is_query) {
  if (level() == MPI_THREAD_MULTIPLE) return;
  const struct entry *other = other_call(THREAD_USE_WAITING);
  if (level() != MPI_THREAD_SERIALIZED && !is_main)
    report_stranger(is_query ? FINDING_THREAD_QUERY : FINDING_THREAD_LEVEL, level_name());
  else if (level() == MPI_THREAD_SERIALIZED && other)
    report_beside(is_query ? FINDING_THREAD_QUERY : FINDING_THREAD_LEVEL, other,
                  ", and MPI_THREAD_SERIALIZED allows only one at a time");
}

// Calls on a session's objects may go on.
static void check_finalize(void) {
  if (library.phase != INITIALIZED) return;
  const struct entry *other = library.sessions ? NULL : other_call(THREAD_USE_WAITING);
  if (!is_main) report_stranger(FINDING_THREAD_FINALIZE, "the standard");
  if (other) report_beside(FINDING_THREAD_FINALIZE, other, "");
}

static void check_beside_finalize(void) {
  const struct entry *other = library.sessions ? NULL : other_call(THREAD_USE_FINAL);
  if (other) report_beside(FINDING_THREAD_FINALIZE, other, "");
}

static void check_single(void) {
  uint64_t start = level() == MPI_THREAD_SINGLE ? guest_take_thread_start() : 0;
  if (start)
    report_remark(
        &(struct remark){FINDING_THREAD_SINGLE, .place = start, .label = "initialised", .stack = library.started},
        "The rank runs several threads, but has initialised MPI with MPI_THREAD_SINGLE");
}

// The call is checked and made known before others may run, so that one which they could overlap with is found.
SIDE_PATH void threads_enter(enum thread_use use) {
  struct entry_thread *own = &current->thread;
  uint32_t number = guest_thread().number;
  *own = (struct entry_thread){true, .use = use, .number = (uint16_t)number, .outer = calls[number]};
  if (number >= thread_count) thread_count = number + 1;
  calls[number] = current;
  if (use >= THREAD_USE_WAITING) entry_stack();
  if (use == THREAD_USE_FINAL) {
    check_finalize();
    check_single();
  } else if (use != THREAD_USE_FREE) {
    check_level(use == THREAD_USE_QUERY);
    if (use != THREAD_USE_QUERY) check_beside_finalize();
  }
  guest_enter_call(use >= THREAD_USE_ACTING    ? MANNER_ACTING
                   : use == THREAD_USE_WAITING ? MANNER_WAITING
                                               : MANNER_QUIET);
  current->has_site = false;
  own->has_company = guest_thread().company == COMPANY_AT_WORK;
}

// A call that has waited has let the others run already, and one that was only local did so as it began.
void threads_leave(struct entry *entry) {
  struct entry_thread *own = &entry->thread;
  bool has_acted = own->use >= THREAD_USE_ACTING && entry->had_site;
  guest_leave_call(own->has_company && !own->has_waited && (has_acted || own->use == THREAD_USE_WAITING));
  calls[own->number] = own->outer;
  while (thread_count && !calls[thread_count - 1] && !probes[thread_count - 1].stack) thread_count--;
  if (own->wakes && sleepers) syscall(SYS_futex, &change, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void threads_note_collective(uint64_t context) {
  if (!threads_have_company()) return;
  current->thread.collective = context;
  for (size_t thread = 0; thread < thread_count; thread++)
    if (thread != current->thread.number && calls[thread] && calls[thread]->thread.collective == context)
      report_beside(FINDING_THREAD_COLLECTIVES, calls[thread],
                    " on the same communicator, so the ranks may not agree on their order");
}

void threads_note_probe(uint64_t context, int source, int tag) {
  if (threads_have_company())
    probes[current->thread.number] = (struct probed){context, entry_stack(), .source = source, tag};
}

static bool accepts(const struct probed *probed, uint64_t context, int source, int tag) {
  return probed->stack && probed->context == context && (source == MPI_ANY_SOURCE || source == probed->source) &&
         (tag == MPI_ANY_TAG || tag == probed->tag);
}

// A thread that only probes may well leave the message to another, so the warning waits for its own receive.
void threads_note_receive(uint64_t context, int source, int tag) {
  if (!current->thread.has_entered) return;
  for (size_t thread = 0; thread < thread_count; thread++) {
    struct probed *probed = &probes[thread];
    if (!accepts(probed, context, source, tag)) continue;
    if (thread != current->thread.number) {
      probed->taker = entry_stack();
      continue;
    }
    if (probed->taker)
      report_remark(&(struct remark){FINDING_THREAD_PROBE, .label = "another thread took it", .stack = probed->taker},
                    "thread %zu has probed for this message, but another thread can receive it in between", thread);
    *probed = (struct probed){0};
  }
}

void threads_await_change(void) {
  sleepers++;
  syscall(SYS_futex, &change, FUTEX_WAIT_PRIVATE, 0, NULL);
  sleepers--;
  current->has_site = false;
}

void threads_yield(void) {
  sched_yield();
  current->has_site = false;
}
