// The guest's x87 unit, which computes `long double`. Valgrind would keep only the precision of `double`, so each of
// its instructions runs on the real unit. Nothing else in the process uses that, so the guest's numbers stay there
// until Valgrind leaves translated code.
#ifndef AISLINN_TOOL_X87_H
#define AISLINN_TOOL_X87_H

#include "amd64/instruction.h"

// As the instruction fnsave writes it.
struct x87 {
  uint16_t control, unused_1, status, unused_2, tags, unused_3;
  uint8_t last_instruction[16], numbers[80];
};

#define X87_INITIAL ((struct x87){.control = 0x37f, .tags = 0xffff})

struct x87_operand {
  size_t size; // 0 if it has none in memory
  bool is_stored;
};

bool x87_has(const struct instruction *instruction);
struct x87_operand x87_operand(const struct instruction *instruction);

// Runs the copy of an instruction, with the address of its operand. If it finds that an earlier one has raised an
// exception that traps, it returns the flags of those instead; otherwise 0.
unsigned x87_run(struct x87 *unit, const struct instruction *instruction, const void *copy, Addr operand);

// Brings `unit` up to date, and frees the real one. This must come before Valgrind next enters translated code.
void x87_park(struct x87 *unit);

// Also clears what no program can depend on, so that equal states are equal bytes.
void x87_settle(struct x87 *unit);

#endif
