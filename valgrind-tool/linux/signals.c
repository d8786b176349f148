#include "linux/signals.h"

#include <signal.h>

#include "linux/fortran.h"
#include "memory/access.h"
#include "rank/contexts.h"
#include "rank/frames.h"
#include "rank/rank.h"
#include "snapshot/snapshots.h"
#include "step/output.h"
#include "step/verdicts.h"
#include "world/clocks.h"
#include "world/identity.h"

enum { LAST_SIGNAL = 64 };

// As the system call has it.
struct action {
  Addr handler;
  uint64_t flags, restorer, mask;
};

// On the guest's stack, above the handler's return address.
struct signal_frame {
  registers interrupted;
  uint64_t blocked;
  siginfo_t info;
  ucontext_t context;
};

static struct action *const actions = RANK_PART(PART_SIGNALS);
static stack_t *const alternate_stack = (stack_t *)((struct action *)RANK_PART(PART_SIGNALS) + LAST_SIGNAL + 1);

static uint64_t bit(int signal) {
  return 1UL << (signal - 1);
}

static const char *name_of(int signal) {
  static const char *const names[] = {
#define NAME(signal) [signal] = #signal
      NAME(SIGHUP),  NAME(SIGINT),  NAME(SIGQUIT), NAME(SIGILL),  NAME(SIGTRAP), NAME(SIGBUS),  NAME(SIGFPE),
      NAME(SIGKILL), NAME(SIGUSR1), NAME(SIGSEGV), NAME(SIGUSR2), NAME(SIGPIPE), NAME(SIGALRM), NAME(SIGTERM)};
  return (size_t)signal < COUNT(names) && names[signal] ? names[signal] : "a signal";
}

void signals_kill(int signal) {
  if (signal == SIGABRT) {
    const char *words = output_last_words();
    verdicts_finding(FINDING_PROCESS_ABORT, "abort was called (SIGABRT)%s%s", *words ? ": " : "", words);
  } else {
    verdicts_finding(FINDING_SIGNAL, "the rank is ended by %s (signal %d)", name_of(signal), signal);
  }
  verdicts_detail("signal", signal);
  verdicts_die();
}

static bool is_ignored(int signal) {
  if (actions[signal].handler != (Addr)SIG_DFL) return actions[signal].handler == (Addr)SIG_IGN;
  return signal == SIGCHLD || signal == SIGCONT || signal == SIGURG || signal == SIGWINCH;
}

bool signals_raise(int signal) {
  rank->pending_signals |= bit(signal);
  return !is_ignored(signal) && !(rank->blocked_signals & bit(signal));
}

static void run_handler(int signal, uint64_t blocked_afterwards) {
  const struct action action = actions[signal];
  Addr start = (machine_sp() - RED_ZONE - sizeof(struct signal_frame)) & -16;
  struct signal_frame *frame = access_store(start, sizeof *frame);
  bytes_fill(frame, 0, sizeof *frame);
  machine_save(&frame->interrupted);
  frame->blocked = blocked_afterwards;
  frame->info.si_signo = signal;
  frame->info.si_pid = (pid_t)identity_process();
  Addr sp = machine_call(action.handler, start, signal, (Addr)&frame->info, (Addr)&frame->context);
  *(Addr *)access_store(sp, sizeof(Addr)) = (Addr)guest.signal_return;
  frames_lowest = least(frames_lowest, sp);
  rank->blocked_signals |= action.mask | (action.flags & SA_NODEFER ? 0 : bit(signal));
  if (action.flags & SA_RESETHAND) EDIT(actions[signal]) = (struct action){0};
}

static bool deliver(uint64_t blocked_afterwards) {
  for (uint64_t ready; (ready = rank->pending_signals & ~rank->blocked_signals);) {
    int signal = __builtin_ctzl(ready) + 1;
    rank->pending_signals &= ~bit(signal);
    if (is_ignored(signal)) continue;
    if (signal == SIGSTOP) verdicts_undecided("stops itself with SIGSTOP, to wait for a debugger");
    if (actions[signal].handler == (Addr)SIG_DFL) signals_kill(signal);
    run_handler(signal, blocked_afterwards);
    return true;
  }
  return false;
}

void signals_deliver(void) {
  deliver(rank->blocked_signals);
}

long signals_return(void) {
  const struct signal_frame *frame = access_load(machine_sp(), sizeof *frame);
  rank->blocked_signals = frame->blocked;
  machine_load(&frame->interrupted);
  signals_deliver();
  return ELSEWHERE;
}

static uint64_t blockable(uint64_t signals) {
  return signals & ~(bit(SIGKILL) | bit(SIGSTOP));
}

static void note_handler(int signal) {
  bool handles = actions[signal].handler != (Addr)SIG_DFL && actions[signal].handler != (Addr)SIG_IGN;
  if (signal == SIGSEGV) rank->handles_bad_addresses = handles;
  if (signal == SIGFPE) rank->handles_bad_arithmetic = handles;
}

static long set_action(int signal, Addr new, Addr old) {
  if (signal < 1 || signal > LAST_SIGNAL || (new && !blockable(bit(signal)))) return -EINVAL;
  struct action before = actions[signal];
  if (new) EDIT(actions[signal]) = LOAD(struct action, new);
  if (new &&fortran_is_backtrace_handler(actions[signal].handler)) EDIT(actions[signal]) = (struct action){0};
  note_handler(signal);
  if (old) STORE(struct action, old) = before;
  return 0;
}

static long set_mask(int how, Addr new, Addr old) {
  uint64_t before = rank->blocked_signals, given = new ? blockable(LOAD(uint64_t, new)) : 0;
  if (new &&how != SIG_BLOCK && how != SIG_UNBLOCK &&how != SIG_SETMASK) return -EINVAL;
  if (new) rank->blocked_signals = how == SIG_BLOCK ? before | given : how == SIG_UNBLOCK ? before & ~given : given;
  if (old) STORE(uint64_t, old) = before;
  return 0;
}

static long get_pending(Addr set) {
  STORE(uint64_t, set) = rank->pending_signals;
  return 0;
}

static long wait_with_mask(uint64_t mask) {
  uint64_t before = rank->blocked_signals;
  rank->blocked_signals = blockable(mask);
  machine_set_result(-EINTR);
  if (deliver(before) || (clocks_timer_left() && clocks_sleep(UINT64_MAX) && deliver(before))) return ELSEWHERE;
  verdicts_undecided("waits for a signal that only another process could send");
}

static long suspend(Addr mask) {
  return wait_with_mask(LOAD(uint64_t, mask));
}

static long pause_rank(void) {
  return wait_with_mask(rank->blocked_signals);
}

// Handlers run on the main stack, since none runs for its overflow.
static long set_stack(Addr new, Addr old) {
  stack_t before = alternate_stack->ss_size ? *alternate_stack : (stack_t){.ss_flags = SS_DISABLE};
  if (new && !rank_is_of_first_edition())
    EDIT(*alternate_stack) = LOAD(stack_t, new).ss_flags & SS_DISABLE ? (stack_t){0} : LOAD(stack_t, new);
  if (old) STORE(stack_t, old) = before;
  return 0;
}

static long send_to_process(int process, int signal) {
  if (signal < 0 || signal > LAST_SIGNAL) return -EINVAL;
  if (process != identity_process()) verdicts_undecided("sends a signal to another process");
  if (signal) signals_raise(signal);
  return 0;
}

static long send_to_thread(int process, int thread, int signal) {
  bool is_own = thread == contexts_id(rank->running) || (!rank->running && thread == identity_process());
  if (rank->threads && signal && !is_own)
    verdicts_undecided("sends a signal to another thread, or cancels it: let the thread end by itself for the check");
  return send_to_process(process, signal);
}

const struct syscall_row signals_syscalls[] = {
    SYSCALL(rt_sigaction, set_action), SYSCALL(rt_sigprocmask, set_mask), SYSCALL(rt_sigpending, get_pending),
    SYSCALL(rt_sigsuspend, suspend),   SYSCALL(pause, pause_rank),        SYSCALL(sigaltstack, set_stack),
    SYSCALL(kill, send_to_process),    SYSCALL(tgkill, send_to_thread),   {0}};
