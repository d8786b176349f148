#include "dispatch/syscalls.h"

#include "dispatch/requests.h"
#include "linux/descriptors.h"
#include "linux/mappings.h"
#include "linux/paths.h"
#include "linux/process.h"
#include "linux/signals.h"
#include "linux/tasks.h"
#include "linux/transfers.h"
#include "rank/rank.h"
#include "snapshot/snapshots.h"
#include "step/verdicts.h"
#include "threads/scheduler.h"
#include "threads/spins.h"
#include "world/chance.h"
#include "world/identity.h"
#include "world/times.h"

enum { SYSCALL_NUMBERS = 512 };

static syscall_handler *handlers[SYSCALL_NUMBERS];

void syscalls_init(void) {
  const struct syscall_row *tables[] = {chance_syscalls,      identity_syscalls,  status_syscalls, times_syscalls,
                                        descriptors_syscalls, mappings_syscalls,  paths_syscalls,  process_syscalls,
                                        signals_syscalls,     transfers_syscalls, tasks_syscalls};
  for (size_t i = 0; i < COUNT(tables); i++)
    for (const struct syscall_row *row = tables[i]; row->handler; row++) {
      ASSERT(row->number < SYSCALL_NUMBERS && !handlers[row->number]);
      handlers[row->number] = row->handler;
    }
}

// What these return would differ between workers.
static bool is_emulated_in_boot(long number) {
  return number == SYS_set_tid_address || number == SYS_getrandom || number == SYS_getpid || number == SYS_rseq ||
         number == SYS_clock_gettime;
}

uint64_t syscalls_serve(registers *guest_registers) {
  cpu = guest_registers;
  long number = machine_syscall_number();
  syscall_handler *handler = requests_handler(number);
  if (handler) return requests_serve(handler) ? SYSCALL_RETRANSLATE : SYSCALL_DONE;
  // The thread then repeats its call, which is the first to see the new translations.
  if (number == SYS_clone && tasks_may_start() && spins_watch()) {
    machine_name_stale_code(0, SHADOW_ZONE);
    return SYSCALL_RETRANSLATE_AND_REPEAT;
  }
  if (!booted && !is_emulated_in_boot(number)) return SYSCALL_REAL;
  if ((unsigned long)number >= SYSCALL_NUMBERS || !handlers[number])
    verdicts_undecided("makes system call %ld, which Aislinn does not model: leave that part out for the check",
                       number);
  scheduler_begin_syscall();
  if (!handlers_run(handlers[number])) return SYSCALL_DONE;
  signals_deliver();
  scheduler_end_syscall();
  return SYSCALL_DONE;
}
