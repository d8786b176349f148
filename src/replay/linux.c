#include "replay/linux.h"

__attribute__((noinline, noclone)) long linux_call(const struct trapped *call) {
  const long *arguments = call->arguments;
  register long fourth __asm__("r10") = arguments[3];
  register long fifth __asm__("r8") = arguments[4];
  register long sixth __asm__("r9") = arguments[5];
  long result = call->number;
  __asm__ volatile("syscall\n.globl after_own_syscall\n.hidden after_own_syscall\nafter_own_syscall:"
                   : "+a"(result)
                   : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(fourth), "r"(fifth), "r"(sixth)
                   : "rcx", "r11", "memory");
  return result;
}
