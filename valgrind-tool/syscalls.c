#include "syscalls.h"

#include "clocks.h"
#include "descriptors.h"
#include "mappings.h"
#include "paths.h"
#include "process.h"
#include "rank.h"
#include "requests.h"
#include "signals.h"
#include "transfers.h"
#include "verdicts.h"

enum { SYSCALL_NUMBERS = 512 };

typedef long general_handler(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

static syscall_handler *handlers[SYSCALL_NUMBERS];
static bool retranslates;

void syscalls_init(void) {
  const struct syscall_row *tables[] = {clocks_syscalls,  descriptors_syscalls, mappings_syscalls, paths_syscalls,
                                        process_syscalls, signals_syscalls,     transfers_syscalls};
  for (size_t i = 0; i < COUNT(tables); i++)
    for (const struct syscall_row *row = tables[i]; row->handler; row++) handlers[row->number] = row->handler;
}

long syscalls_succeed(void) {
  return 0;
}

void syscalls_retranslate(Addr start, Addr end) {
  cpu->guest_CMSTART = start;
  cpu->guest_CMLEN = end - start;
  retranslates = true;
}

// What these return would differ between workers.
static bool is_emulated_in_boot(long number) {
  return number == SYS_set_tid_address || number == SYS_getrandom || number == SYS_getpid || number == SYS_rseq ||
         number == SYS_clock_gettime;
}

static long run(syscall_handler *handler) {
  uint64_t a[ARGUMENTS];
  machine_syscall_arguments(a);
  long result = ((general_handler *)handler)(a[0], a[1], a[2], a[3], a[4], a[5]);
  if (result == ELSEWHERE) return result;
  rank->repeats_syscall = false;
  machine_set_result(result);
  return result;
}

static enum syscall_outcome serve_request(syscall_handler *handler) {
  retranslates = false;
  if (run(handler) == ELSEWHERE) return SYSCALL_DONE;
  if (retranslates) return SYSCALL_RETRANSLATE;
  machine_return();
  return SYSCALL_DONE;
}

uint64_t syscalls_serve(registers *guest_registers) {
  cpu = guest_registers;
  long number = machine_syscall_number();
  syscall_handler *handler = requests_handler(number);
  if (handler) return serve_request(handler);
  if (!booted && !is_emulated_in_boot(number)) return SYSCALL_REAL;
  if ((unsigned long)number >= SYSCALL_NUMBERS || !handlers[number])
    verdicts_undecided("makes system call %ld, which Aislinn does not model: leave that part out for the check",
                       number);
  if (run(handlers[number]) != ELSEWHERE) signals_deliver();
  return SYSCALL_DONE;
}
