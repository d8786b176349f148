#include "linux/handlers.h"

#include "rank/rank.h"

bool handlers_run(syscall_handler *handler) {
  uint64_t arguments[ARGUMENTS];
  machine_syscall_arguments(arguments);
  long result = calls_run(handler, arguments);
  if (result == ELSEWHERE) return false;
  rank->repeats_syscall = false;
  machine_set_result(result);
  return true;
}

long handlers_succeed(void) {
  return 0;
}
