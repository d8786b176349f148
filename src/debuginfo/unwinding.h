// What the call frame information says about a frame at one place in the code.
#ifndef AISLINN_DEBUGINFO_UNWINDING_H
#define AISLINN_DEBUGINFO_UNWINDING_H

#include "debuginfo/modules.h"
#include "protocol/buffers.h"

// DWARF's numbers for registers of x86-64.
enum { REGISTER_FP = 6, REGISTER_SP = 7 };

// rbx, rbp and r12 to r15. A call may change the others.
static inline bool register_survives_calls(uint64_t number) {
  return number == 3 || number == REGISTER_FP || (number >= 12 && number < GENERAL_REGISTERS);
}

enum keeping { KEPT_NOWHERE, KEPT_IN_PLACE, KEPT_FROM_END, KEPT_FROM_FP };

// Where a frame keeps the value that a register had in its caller. A frame's end is the caller's stack pointer.
struct kept_register {
  enum keeping keeping;
  int64_t offset;
};

struct unwinding {
  struct kept_register registers[GENERAL_REGISTERS];
  uint64_t saved_size; // of the return address and the saved registers, at the frame's end
};

struct unwinding unwinding_at(struct module *module, uint64_t pc);

// The size of the frame without pushed arguments, in a function that starts at `start`. 0 if it has a frame pointer.
uint64_t unwinding_fixed_size(struct module *module, uint64_t start, uint64_t pc);

#endif
