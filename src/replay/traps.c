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
#include "replay/world.h"

enum { NUMBERS = 512 };

static const struct trap *traps[NUMBERS];

// The filter lets through what is called from this one instruction.
extern const char after_own_syscall[] __attribute__((visibility("hidden")));

__attribute__((noinline, noclone)) long traps_forward(const struct trapped *call) {
  const long *arguments = call->arguments;
  register long fourth __asm__("r10") = arguments[3];
  register long fifth __asm__("r8") = arguments[4];
  register long sixth __asm__("r9") = arguments[5];
  long result = call->number;
  __asm__ volatile("syscall\nafter_own_syscall:"
                   : "+a"(result)
                   : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(fourth), "r"(fifth), "r"(sixth)
                   : "rcx", "r11", "memory");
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
  saved[REG_RAX] = is_in_dynamic_linker(info->si_call_addr) ? traps_forward(&call) : traps[call.number]->handle(&call);
  if (call.number == SYS_rt_sigprocmask) keep_mask(&((ucontext_t *)context)->uc_sigmask);
  errno = error_number;
}

static long set_action(const struct trapped *call) {
  struct {
    long handler, flags, restorer, mask;
  } action, *wanted = (void *)call->arguments[1];
  if (!wanted) return traps_forward(call);
  if (call->arguments[0] == SIGSYS) return 0;
  action = *wanted;
  action.mask &= ~(1L << (SIGSYS - 1));
  return REAL(rt_sigaction, call->arguments[0], (long)&action, call->arguments[2], call->arguments[3]);
}

static const struct trap signal_traps[] = {{SYS_rt_sigaction, set_action}, {SYS_rt_sigprocmask, traps_forward}, {0}};

#define LOAD(member, offset)                                                                                           \
  (struct sock_filter) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member) + (offset))
#define SKIP_UNLESS(value, count) (struct sock_filter) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)(value), 0, count)
#define RETURN(action) (struct sock_filter) BPF_STMT(BPF_RET | BPF_K, action)

static bool install_filter(void) {
  uintptr_t own = (uintptr_t)after_own_syscall;
  struct sock_filter filter[2 * NUMBERS + 8], *last = filter;
  *last++ = LOAD(instruction_pointer, 0);
  *last++ = SKIP_UNLESS(own, 3);
  *last++ = LOAD(instruction_pointer, sizeof(uint32_t));
  *last++ = SKIP_UNLESS(own >> 32, 1);
  *last++ = RETURN(SECCOMP_RET_ALLOW);
  *last++ = LOAD(nr, 0);
  for (int number = 0; number < NUMBERS; number++) {
    if (!traps[number]) continue;
    *last++ = SKIP_UNLESS(number, 1);
    *last++ = RETURN(SECCOMP_RET_TRAP);
  }
  *last++ = RETURN(SECCOMP_RET_ALLOW);
  return !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
         !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){last - filter, filter});
}

void traps_start(void) {
  const struct trap *tables[] = {descriptors_traps, paths_traps, world_traps, signal_traps};
  for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
    for (const struct trap *row = tables[i]; row->handle; row++) traps[row->number] = row;
  sigaction(SIGSYS, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_NODEFER}, NULL);
  if (!install_filter()) replay_fail("keep the rank from changing your files, for lack of seccomp");
}
