// Every system call of the guest comes here. While the program is being loaded, most go on to Linux. From then on
// none does: each is carried out on the rank's own state, or asked of the model, or ends the rank as undecided.
#ifndef AISLINN_TOOL_SYSCALLS_H
#define AISLINN_TOOL_SYSCALLS_H

#include <errno.h>
#include <sys/syscall.h>

#include "machine.h"

// A handler takes the call's own arguments, and returns its result as a long, or this if it has moved the guest.
#define ELSEWHERE INT64_MIN

typedef void syscall_handler(void);

// A table of these ends with a zeroed one.
struct syscall_row {
  long number;
  syscall_handler *handler;
};

#define SYSCALL(name, handler)                                                                                         \
  { SYS_##name, (syscall_handler *)(handler) }

enum syscall_outcome { SYSCALL_DONE, SYSCALL_REAL, SYSCALL_RETRANSLATE };

void syscalls_init(void);

// Called by translated code. Returns an enum syscall_outcome.
uint64_t syscalls_serve(registers *guest_registers);

// Has Valgrind drop its translations of a range when the running request returns.
void syscalls_retranslate(Addr start, Addr end);

long syscalls_succeed(void);

#endif
