#include "linux/handlers.h"

#include "rank/rank.h"

typedef long general_handler(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

bool handlers_run(syscall_handler *handler) {
  uint64_t a[ARGUMENTS];
  machine_syscall_arguments(a);
  long result = ((general_handler *)handler)(a[0], a[1], a[2], a[3], a[4], a[5]);
  if (result == ELSEWHERE) return false;
  rank->repeats_syscall = false;
  machine_set_result(result);
  return true;
}

long handlers_succeed(void) {
  return 0;
}
