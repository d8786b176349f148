#include "amd64/sse.h"

#include "base/bytes.h"

static bool is_scalar(const struct instruction *instruction) {
  return instruction->prefix == PREFIX_F3 || instruction->prefix == PREFIX_F2;
}

static bool is_among(uint8_t opcode, const char *opcodes) {
  return opcode && VG_(strchr)(opcodes, (char)opcode);
}

bool sse_computes(const struct instruction *instruction) {
  uint8_t opcode = instruction->opcode;
  switch (instruction->map) {
  case MAP_PLAIN: return false;
  case MAP_0F: // conversions with a general register; then comparisons, the root, arithmetic and other conversions
    if (is_among(opcode, "\x2a\x2c\x2d")) return is_scalar(instruction);
    return is_among(opcode, "\x2e\x2f\xc2\x51\x58\x59\x5a\x5b\x5c\x5d\x5e\x5f\x7c\x7d\xd0\xe6");
  case MAP_0F38: return instruction->is_vex && is_between(opcode, 0x96, 0xc0) && (opcode & 15) >= 6; // fused
  case MAP_0F3A: return is_among(opcode, "\x08\x09\x0a\x0b\x40\x41"); // rounding, and dot products
  }
  UNREACHABLE();
}

static void *vector(unsigned number) {
  return (char *)cpu->guest_YMM0 + (number % NO_REGISTER) * sizeof cpu->guest_YMM0;
}

#define RUN(move, name, leave)                                                                                         \
  __asm__ volatile(                                                                                                    \
      move " (%[vvvv]), %%" name "0;" move " (%[reg]), %%" name "1;" move " (%[rm]), %%" name "2;"                     \
           "ldmxcsr (%[control]); lea -128(%%rsp), %%rsp; call *%[copy]; lea 128(%%rsp), %%rsp;"                       \
           "stmxcsr (%[control]); ldmxcsr %[initial];" move " %%" name "1, (%[result]);" leave                         \
      :                                                                                                                \
      : [vvvv] "r"(vector(instruction->vvvv)), [reg] "r"(vector(instruction->reg)), [rm] "r"(vector(instruction->rm)), \
        [control] "r"(&control), [initial] "m"(initial), [copy] "r"(copy), [result] "r"(result->vector), "S"(operand), \
        "d"(general)                                                                                                   \
      : "rcx", "xmm0", "xmm1", "xmm2", "cc", "memory")

// The copy takes a general register as `rm` from rdx, and puts one as `reg` in rcx.
void sse_run(const struct instruction *instruction, const void *copy, uint32_t control, struct sse_result *result) {
  static const uint32_t initial = SSE_INITIAL;
  Addr operand = instruction->rm == NO_REGISTER ? instruction_address(instruction) : 0;
  uint64_t general = (&cpu->guest_RAX)[instruction->rm % NO_REGISTER];
  control = (control | SSE_MASKS) & ~SSE_FLAGS;
  if (instruction->is_vex)
    RUN("vmovups", "ymm", "vzeroupper");
  else
    RUN("movups", "xmm", "");
  result->flags = control & SSE_FLAGS;
}

void sse_give_result(const struct instruction *instruction, const struct sse_result *result) {
  if (instruction->map == MAP_0F && is_between(instruction->opcode, 0x2c, 0x30)) return;
  bytes_copy(vector(instruction->reg), result->vector, sizeof result->vector / (instruction->is_vex ? 1 : 2));
}
