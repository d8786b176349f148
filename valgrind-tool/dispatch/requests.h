// Carries out the functions of guest/requests.def.
#ifndef AISLINN_TOOL_REQUESTS_H
#define AISLINN_TOOL_REQUESTS_H

#include "linux/handlers.h"

// NULL if the system call with this number is no request.
syscall_handler *requests_handler(long number);

// Carries the request out. Returns whether Valgrind must now drop all its translations.
bool requests_serve(syscall_handler *handler);

#endif
