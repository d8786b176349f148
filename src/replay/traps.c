#include "replay/traps.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <ucontext.h>

#include "replay/descriptors.h"
#include "replay/paths.h"
#include "replay/replay.h"
#include "replay/signals.h"
#include "replay/threads.h"
#include "world/chance.h"
#include "world/identity.h"
#include "world/times.h"

enum { NUMBERS = 512 };

// By number. A call has a handler of the replay, one of src/world, or none.
static const struct trap *traps[NUMBERS];
static syscall_handler *of_world[NUMBERS];

long traps_serve(const struct trapped *call) {
  const struct trap *trap = traps[call->number];
  threads_begin_trap();
  long result = trap ? trap->handle(call) : calls_run(of_world[call->number], (const uint64_t *)call->arguments);
  signals_deliver();
  threads_end_trap();
  return result;
}

// Libraries are loaded from the real disk.
static bool is_in_dynamic_linker(void *address) {
  struct dl_find_object object;
  return !_dl_find_object(address, &object) && (uintptr_t)object.dlfo_map_start == getauxval(AT_BASE);
}

// Only the mask in the signal's context outlasts the handler. A trap with SIGSYS blocked would end the process.
static void keep_mask(sigset_t *kept) {
  REAL(rt_sigprocmask, SIG_BLOCK, 0, (long)kept, sizeof(long));
  sigdelset(kept, SIGSYS);
}

static void on_trap(int signal, siginfo_t *info, void *context) {
  (void)signal;
  int error_number = errno;
  greg_t *saved = ((ucontext_t *)context)->uc_mcontext.gregs;
  struct trapped call = {
      info->si_syscall, {saved[REG_RDI], saved[REG_RSI], saved[REG_RDX], saved[REG_R10], saved[REG_R8], saved[REG_R9]}};
  saved[REG_RAX] = is_in_dynamic_linker(info->si_call_addr) ? linux_call(&call) : traps_serve(&call);
  if (call.number == SYS_rt_sigprocmask) keep_mask(&((ucontext_t *)context)->uc_sigmask);
  errno = error_number;
}

#define READ(member, offset)                                                                                           \
  (struct sock_filter) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member) + (offset))
#define SKIP_UNLESS(value, count) (struct sock_filter) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)(value), 0, count)
#define RETURN(action) (struct sock_filter) BPF_STMT(BPF_RET | BPF_K, action)

static bool install_filter(void) {
  uintptr_t own = (uintptr_t)after_own_syscall;
  struct sock_filter filter[2 * NUMBERS + 8], *last = filter;
  *last++ = READ(instruction_pointer, 0);
  *last++ = SKIP_UNLESS(own, 3);
  *last++ = READ(instruction_pointer, sizeof(uint32_t));
  *last++ = SKIP_UNLESS(own >> 32, 1);
  *last++ = RETURN(SECCOMP_RET_ALLOW);
  *last++ = READ(nr, 0);
  for (int number = 0; number < NUMBERS; number++) {
    if (!traps[number] && !of_world[number]) continue;
    *last++ = SKIP_UNLESS(number, 1);
    *last++ = RETURN(SECCOMP_RET_TRAP);
  }
  *last++ = RETURN(SECCOMP_RET_ALLOW);
  return !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
         !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){last - filter, filter});
}

void traps_start(void) {
  const struct trap *tables[] = {descriptors_traps, paths_traps, signals_traps, threads_traps};
  size_t count = sizeof tables / sizeof *tables - !threads_start();
  for (size_t i = 0; i < count; i++)
    for (const struct trap *row = tables[i]; row->handle; row++) traps[row->number] = row;
  const struct syscall_row *worlds[] = {chance_syscalls, identity_syscalls, status_syscalls, times_syscalls};
  for (size_t i = 0; i < sizeof worlds / sizeof *worlds; i++)
    for (const struct syscall_row *row = worlds[i]; row->handler; row++) of_world[row->number] = row->handler;
  sigaction(SIGSYS, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_NODEFER}, NULL);
  if (!install_filter()) replay_fail("keep the rank from changing your files, for lack of seccomp");
}
