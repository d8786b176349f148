// mmap and its kin. A mapping is a block of the program's heap, so the address space itself never needs restoring.
#ifndef AISLINN_TOOL_MAPPINGS_H
#define AISLINN_TOOL_MAPPINGS_H

#include "linux/handlers.h"

extern const struct syscall_row mappings_syscalls[];

#endif
