#include "replay/signals.h"

#include <errno.h>
#include <signal.h>

#include "replay/replay.h"
#include "world/clocks.h"

// As the system call has it.
struct action {
  long handler, flags, restorer, mask;
};

static long raised;

static long bit(int signal) {
  return (long)(1UL << (signal - 1));
}

// Returns the mask before.
static long change_mask(int how, long mask) {
  long before = 0;
  mask &= ~bit(SIGSYS);
  REAL(rt_sigprocmask, how, (long)&mask, (long)&before, sizeof mask);
  return before;
}

bool signals_raise(int signal) {
  struct action action = {0};
  raised |= bit(signal);
  REAL(rt_sigaction, signal, 0, (long)&action, sizeof action.mask);
  return action.handler != (long)SIG_IGN && !(change_mask(SIG_BLOCK, 0) & bit(signal));
}

void signals_deliver(void) {
  while (raised) {
    int signal = __builtin_ctzl(raised) + 1;
    raised &= ~bit(signal);
    REAL(tgkill, REAL(getpid, 0), REAL(gettid, 0), signal);
  }
}

static long set_action(const struct trapped *call) {
  const struct action *wanted = (const struct action *)call->arguments[1];
  if (!wanted) return linux_call(call);
  if (call->arguments[0] == SIGSYS) return 0;
  struct action action = *wanted;
  action.mask &= ~bit(SIGSYS);
  return REAL(rt_sigaction, call->arguments[0], (long)&action, call->arguments[2], call->arguments[3]);
}

// A signal that is pending arrives as soon as the mask lets it. Otherwise only the timer can end the wait.
static long await_signal(const struct trapped *call) {
  long pending = 0, before = change_mask(SIG_BLOCK, 0);
  long mask = call->number == SYS_pause ? before : *(const long *)call->arguments[0];
  REAL(rt_sigpending, (long)&pending, sizeof pending);
  change_mask(SIG_SETMASK, mask);
  if (!((pending | raised) & ~mask) && !(clocks_timer_left() && clocks_sleep(UINT64_MAX)))
    replay_stop("it waits for a signal that only another process could send");
  signals_deliver();
  change_mask(SIG_SETMASK, before);
  return -EINTR;
}

const struct trap signals_traps[] = {{SYS_rt_sigaction, set_action},
                                     {SYS_rt_sigprocmask, linux_call},
                                     {SYS_pause, await_signal},
                                     {SYS_rt_sigsuspend, await_signal},
                                     {0}};
