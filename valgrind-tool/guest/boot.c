// Prepares the process for the tool, and ends the boot. The library is linked so that this runs before any other
// constructor: all the program's own code then runs as a rank.
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "guest/requests.h"
#include "protocol/guest.h"

void aislinn_boot(const struct guest_places *places);
void aislinn_fault(int signal, siginfo_t *info, void *context);
void aislinn_signal_return(void);
void aislinn_exit(void);

void *__memmove_chk(void *to, const void *from, size_t size, size_t room);
void *__memcpy_chk(void *to, const void *from, size_t size, size_t room);
void *__memset_chk(void *to, int byte, size_t size, size_t room);
int _IO_setvbuf(FILE *stream, char *buffer, int mode, size_t size);

// Only Valgrind writes here, so it is no part of the state.
static _Alignas(4096) char fault_stack[1 << 16];

static struct rules rules;

const struct rules *guest_rules(void) {
  return &rules;
}

static bool has_threads;

bool guest_has_threads(void) {
  return has_threads;
}

static void interruption(void) {
  __builtin_trap();
}

static void catch_faults(void) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
  sigaltstack(&(stack_t){.ss_sp = fault_stack, .ss_size = sizeof fault_stack}, NULL);
  struct sigaction action = {.sa_sigaction = aislinn_fault, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigaction(faults[i], &action, NULL);
}

// Among the names of the executable's dynamic symbols.
static bool is_named(const char *name) {
  const char *names = "";
  size_t size = 0;
  for (const Elf64_Dyn *entry = _r_debug.r_map->l_ld; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_STRTAB) names = (const char *)entry->d_un.d_ptr;
    if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
  }
  for (const char *at = names; at < names + size; at += strlen(at) + 1)
    if (!strcmp(at, name)) return true;
  return false;
}

static void finish(guest_exit_hook *hook, uint64_t stop, const char *words) {
  hook(stop, words);
  aislinn_exit();
}

__attribute__((constructor)) static void boot(void) {
  static struct guest_places places = {.rules = &rules,
                                       .has_threads = &has_threads,
                                       .interruption = interruption,
                                       .signal_return = aislinn_signal_return,
                                       .finish = finish,
#define HOOK(name, handler) name,
                                       .hooks = {HOOKS(HOOK)}};
  places.tests_float_flags =
      is_named("fetestexcept") || is_named("fegetexceptflag") || is_named("__ieee_exceptions_MOD_ieee_get_flag");
  places.error_number = (char *)&errno - (char *)__builtin_thread_pointer();
  places.last_printed[0] = stdout->_shortbuf;
  places.last_printed[1] = stderr->_shortbuf;
  _IO_setvbuf(stdout, NULL, _IONBF, 0);
  catch_faults();
  aislinn_boot(&places);
}
