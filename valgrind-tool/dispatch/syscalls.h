// Every system call of the guest comes here. While the program is being loaded, most go on to Linux. From then on each
// is carried out on the rank's own state, or asked of the model, or ends the rank as undecided.
#ifndef AISLINN_TOOL_SYSCALLS_H
#define AISLINN_TOOL_SYSCALLS_H

#include "amd64/machine.h"

enum syscall_outcome { SYSCALL_DONE, SYSCALL_REAL, SYSCALL_RETRANSLATE, SYSCALL_RETRANSLATE_AND_REPEAT };

void syscalls_init(void);

// Called by translated code. Returns an enum syscall_outcome.
uint64_t syscalls_serve(registers *guest_registers);

#endif
