// Stands before the functions that take a lock, since the check may have ended a thread's turn there.
#include <dlfcn.h>
#include <stddef.h>

#include "replay/replay.h"
#include "replay/turns.h"

typedef long locking_function(long first, long second, long third);

// A library that came with a plug-in, as Python's extensions do, isn't among the next.
static locking_function *find(const char *name, const void *caller) {
  void *function = dlsym(RTLD_NEXT, name);
  Dl_info file;
  if (!function && dladdr(caller, &file)) function = dlsym(dlopen(file.dli_fname, RTLD_LAZY | RTLD_NOLOAD), name);
  if (!function) replay_stop("it calls a function of OpenMP, but has no such library");
  return (locking_function *)function;
}

static void arrive(const void *caller) {
  if (turns_is_lock_next(caller) && !turns_pass(TURN_LOCK)) replay_stop("the schedule ends while its threads are here");
}

#define FORWARD(name)                                                                                                  \
  locking_function forward_##name __asm__(#name);                                                                      \
  long forward_##name(long first, long second, long third) {                                                           \
    static locking_function *real;                                                                                     \
    if (!real) real = find(#name, __builtin_return_address(0));                                                        \
    arrive(__builtin_return_address(0));                                                                               \
    return real(first, second, third);                                                                                 \
  }

LOCKING_FUNCTIONS(FORWARD)
