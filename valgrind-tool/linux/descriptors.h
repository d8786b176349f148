// The rank's file descriptors, and the system calls on them that move no data.
#ifndef AISLINN_TOOL_DESCRIPTORS_H
#define AISLINN_TOOL_DESCRIPTORS_H

#include "linux/open_file.h"

enum { MOST_DESCRIPTORS = 1024 };

extern const struct syscall_row descriptors_syscalls[];

void descriptors_boot(void);

// Returns the descriptor, or an error. The path is copied.
long descriptors_open(struct open_file file);

// NULL if it isn't open. Changes need EDIT.
struct open_file *descriptors_find(int descriptor);

long descriptors_status(int descriptor, Addr status);

#endif
