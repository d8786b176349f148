// Decodes the instructions of floating-point arithmetic, and makes copies of them that the tool can run. The encodings
// are those of the Intel 64 manual, volume 2, chapter 2.
#ifndef AISLINN_TOOL_INSTRUCTION_H
#define AISLINN_TOOL_INSTRUCTION_H

#include "amd64/machine.h"

enum opcode_map { MAP_PLAIN = 0, MAP_0F = 1, MAP_0F38 = 2, MAP_0F3A = 3 };
enum opcode_prefix { PREFIX_NONE = 0, PREFIX_66 = 1, PREFIX_F3 = 2, PREFIX_F2 = 3 };

enum { NO_REGISTER = 16, OPCODE_WAIT = 0x9b };

struct instruction {
  enum opcode_map map;
  enum opcode_prefix prefix;
  uint8_t opcode, modrm, immediate;
  bool is_vex, is_wide, is_256_bits;
  uint8_t reg, rm, vvvv; // the numbers of registers. `rm` is NO_REGISTER if that operand is in memory

  // The operand in memory.
  uint8_t base, index, scale;
  bool is_in_thread, has_short_address;
  uint64_t displacement; // from 0, also if it is encoded from the program counter
};

// Reads up to the opcode, which every instruction has. Returns the bytes after it.
const uint8_t *instruction_read_opcode(struct instruction *instruction, const uint8_t *code);

// Reads on, if the opcode is one of floating point with a ModR/M byte.
void instruction_read_operands(struct instruction *instruction, const uint8_t *code);

// Of the operand in memory, with the guest's present registers.
Addr instruction_address(const struct instruction *instruction);

// A function that consists of the instruction. Its operand in memory is at rsi. Those of x87 are otherwise as they
// were; the others have register 1 for `reg`, 2 for `rm` and 0 for `vvvv`.
const void *instruction_copy(const struct instruction *instruction);

#endif
