// Carries out the functions of guest/requests.def.
#ifndef AISLINN_TOOL_REQUESTS_H
#define AISLINN_TOOL_REQUESTS_H

#include "syscalls.h"

// NULL if the system call with this number is no request.
syscall_handler *requests_handler(long number);

#endif
