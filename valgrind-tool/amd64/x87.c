#include "amd64/x87.h"

#include "base/bytes.h"

enum { FIRST_OPCODE = 0xd8, EXCEPTIONS = 0x3f, TOP_AND_CONDITIONS = 0x7f00, ALL_EMPTY = 0xffff };
enum { ENVIRONMENT = offsetof(struct x87, numbers), WHOLE = sizeof(struct x87), STORE_STATUS_IN_AX = 0xdfe0 };
enum { CARRY_PARITY_ZERO = 0x45 };

// Valgrind insists on finding this when it leaves translated code. It masks all exceptions.
static const uint16_t valgrinds_control = 0x27f;

static bool is_loaded; // the real unit has all but the guest's control word

bool x87_has(const struct instruction *instruction) {
  return instruction->map == MAP_PLAIN &&
         (instruction->opcode >> 3 == FIRST_OPCODE >> 3 || instruction->opcode == OPCODE_WAIT);
}

struct x87_operand x87_operand(const struct instruction *instruction) {
  // By opcode, and by its extension in the ModR/M byte. A store is negative.
  static const int8_t sizes[8][8] = {{4, 4, 4, 4, 4, 4, 4, 4}, {4, 0, -4, -4, ENVIRONMENT, 2, -ENVIRONMENT, -2},
                                     {4, 4, 4, 4, 4, 4, 4, 4}, {4, -4, -4, -4, 0, 10, 0, -10},
                                     {8, 8, 8, 8, 8, 8, 8, 8}, {8, -8, -8, -8, WHOLE, 0, -WHOLE, -2},
                                     {2, 2, 2, 2, 2, 2, 2, 2}, {2, -2, -2, -2, 10, 8, -10, -8}};
  if (instruction->rm != NO_REGISTER) return (struct x87_operand){0};
  const int8_t size = sizes[instruction->opcode - FIRST_OPCODE][instruction->reg & 7];
  return (struct x87_operand){size < 0 ? -size : size, size < 0};
}

static unsigned both_bytes(const struct instruction *instruction) {
  return instruction->opcode << 8 | instruction->modrm;
}

// Those that store the unit's own state, fnclex and fninit run although an exception is pending.
static bool waits(const struct instruction *instruction) {
  unsigned bytes = both_bytes(instruction);
  if (instruction->rm != NO_REGISTER) return bytes != STORE_STATUS_IN_AX && bytes != 0xdbe2 && bytes != 0xdbe3;
  return (instruction->opcode != 0xd9 && instruction->opcode != 0xdd) || (instruction->reg & 7) < 6;
}

// fcmov.
static bool reads_flags(const struct instruction *instruction) {
  return is_between(both_bytes(instruction), 0xdac0, 0xdae0) || is_between(both_bytes(instruction), 0xdbc0, 0xdbe0);
}

// fcomi and its kin.
static bool writes_flags(const struct instruction *instruction) {
  return is_between(both_bytes(instruction), 0xdbe8, 0xdbf8) || is_between(both_bytes(instruction), 0xdfe8, 0xdff8);
}

static unsigned pending(const struct x87 *unit) {
  return unit->status & ~unit->control & EXCEPTIONS;
}

// The low byte of the processor's flags goes in, and comes out, through ah.
static uint8_t call(const void *copy, Addr operand, uint8_t flags) {
  uint64_t rax = (uint64_t)flags << 8;
  __asm__ volatile("lea -128(%%rsp), %%rsp; sahf; call *%2; lahf; lea 128(%%rsp), %%rsp"
                   : "+a"(rax)
                   : "S"(operand), "r"(copy)
                   : "cc", "memory");
  return (uint8_t)(rax >> 8);
}

static void give_results(const struct x87 *unit, const struct instruction *instruction, Addr operand, uint8_t flags) {
  struct x87_operand stored = x87_operand(instruction);
  if (stored.is_stored && stored.size >= ENVIRONMENT)
    bytes_fill(((struct x87 *)operand)->last_instruction, 0, sizeof unit->last_instruction);
  if (both_bytes(instruction) == STORE_STATUS_IN_AX) cpu->guest_RAX = (cpu->guest_RAX & ~0xffffUL) | unit->status;
  if (!writes_flags(instruction)) return;
  cpu->guest_CC_OP = cpu->guest_CC_DEP2 = cpu->guest_CC_NDEP = 0; // the operation that copies its first operand
  cpu->guest_CC_DEP1 = flags & CARRY_PARITY_ZERO;
}

// With an exception pending, the tool's own fldcw would trap. So such a unit is always parked.
unsigned x87_run(struct x87 *unit, const struct instruction *instruction, const void *copy, Addr operand) {
  if (pending(unit) && waits(instruction)) return pending(unit);
  uint8_t flags = reads_flags(instruction) ? (uint8_t)LibVEX_GuestAMD64_get_rflags(cpu) : 0;
  if (is_loaded)
    __asm__ volatile("fldcw %0" : : "m"(unit->control));
  else
    __asm__ volatile("frstor %0" : : "m"(*unit));
  is_loaded = true;
  flags = call(copy, operand, flags);
  __asm__ volatile("fnstcw %0; fnstsw %1" : "=m"(unit->control), "=m"(unit->status));
  if (pending(unit))
    x87_park(unit);
  else
    __asm__ volatile("fldcw %0" : : "m"(valgrinds_control));
  give_results(unit, instruction, operand, flags);
  return 0;
}

void x87_park(struct x87 *unit) {
  if (!is_loaded) return;
  uint16_t control = unit->control;
  __asm__ volatile("fnsave %0; fldcw %1" : "=m"(*unit) : "m"(valgrinds_control));
  unit->control = control;
  unit->unused_1 = unit->unused_2 = unit->unused_3 = 0;
  bytes_fill(unit->last_instruction, 0, sizeof unit->last_instruction);
  is_loaded = false;
}

void x87_settle(struct x87 *unit) {
  x87_park(unit);
  if (unit->tags != ALL_EMPTY) return;
  unit->status &= ~TOP_AND_CONDITIONS;
  bytes_fill(unit->numbers, 0, sizeof unit->numbers);
}
