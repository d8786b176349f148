#include "amd64/instruction.h"

#include <sys/mman.h>
#include <sys/syscall.h>

enum {
  REX_B = 1,
  REX_X = 2,
  REX_R = 4,
  REX_W = 8,
  IN_REGISTER = 3,
  HAS_SIB = 4,
  NO_BASE = 5,
  AT_RSI = 6,
  RETURN = 0xc3
};
enum { COPY_BYTES = 8, MOST_COPIES = 1 << 16 };

static void take_rex(struct instruction *instruction, unsigned rex) {
  instruction->is_wide = rex & REX_W;
  instruction->reg = rex & REX_R ? 8 : 0;
  instruction->index = rex & REX_X ? 8 : 0;
  instruction->base = rex & REX_B ? 8 : 0;
}

static bool take_prefix(struct instruction *instruction, uint8_t byte) {
  switch (byte) {
  case 0x66: instruction->prefix = instruction->prefix ? instruction->prefix : PREFIX_66; return true;
  case 0xf3: instruction->prefix = PREFIX_F3; return true;
  case 0xf2: instruction->prefix = PREFIX_F2; return true;
  case 0x64: return instruction->is_in_thread = true;
  case 0x67: return instruction->has_short_address = true;
  default: return byte == 0x26 || byte == 0x2e || byte == 0x36 || byte == 0x3e; // segments that mean nothing
  }
}

static const uint8_t *take_vex(struct instruction *instruction, const uint8_t *code) {
  bool is_long = code[0] == 0xc4;
  unsigned extensions = ~code[1] >> 5 & (is_long ? REX_R | REX_X | REX_B : REX_R), last = code[1 + is_long];
  take_rex(instruction, extensions | (is_long && last & 0x80 ? REX_W : 0));
  instruction->is_vex = true;
  instruction->map = is_long ? code[1] & 3 : MAP_0F;
  instruction->vvvv = ~last >> 3 & 15;
  instruction->is_256_bits = last & 4;
  instruction->prefix = last & 3;
  return code + 2 + is_long;
}

const uint8_t *instruction_read_opcode(struct instruction *instruction, const uint8_t *code) {
  *instruction = (struct instruction){0};
  while (take_prefix(instruction, *code)) code++;
  if (*code >> 4 == 4) take_rex(instruction, *code++);
  if (*code == 0xc4 || *code == 0xc5) {
    code = take_vex(instruction, code);
  } else if (*code == 0x0f) {
    instruction->map = code[1] == 0x38 ? MAP_0F38 : code[1] == 0x3a ? MAP_0F3A : MAP_0F;
    code += instruction->map == MAP_0F ? 1 : 2;
  }
  instruction->opcode = *code;
  return code + 1;
}

static bool has_immediate(const struct instruction *instruction) {
  return instruction->map == MAP_0F3A || (instruction->map == MAP_0F && instruction->opcode == 0xc2);
}

static const uint8_t *take_address(struct instruction *instruction, const uint8_t *code) {
  unsigned mode = instruction->modrm >> 6, base = instruction->modrm & 7;
  bool has_sib = base == HAS_SIB;
  uint8_t sib = has_sib ? *code++ : 0;
  if (has_sib) base = sib & 7;
  instruction->scale = sib >> 6;
  instruction->index |= sib >> 3 & 7;
  if (!has_sib || instruction->index == HAS_SIB) instruction->index = NO_REGISTER;
  bool lacks_base = !mode && base == NO_BASE;
  instruction->base = lacks_base ? NO_REGISTER : instruction->base | base;
  if (mode == 1) instruction->displacement = (uint64_t)(int8_t)*code++;
  if (mode != 2 && !lacks_base) return code;
  int32_t displacement;
  VG_(memcpy)(&displacement, code, sizeof displacement);
  code += sizeof displacement;
  instruction->displacement = displacement + (lacks_base && !has_sib ? (Addr)code + has_immediate(instruction) : 0);
  return code;
}

void instruction_read_operands(struct instruction *instruction, const uint8_t *code) {
  uint8_t modrm = instruction->modrm = *code++;
  instruction->reg |= modrm >> 3 & 7;
  instruction->rm = modrm >> 6 == IN_REGISTER ? instruction->base | (modrm & 7) : NO_REGISTER;
  if (instruction->rm == NO_REGISTER) code = take_address(instruction, code);
  if (has_immediate(instruction)) instruction->immediate = *code;
}

Addr instruction_address(const struct instruction *instruction) {
  const ULong *general = &cpu->guest_RAX; // in the order of their numbers
  Addr address = instruction->displacement;
  if (instruction->base != NO_REGISTER) address += general[instruction->base];
  if (instruction->index != NO_REGISTER) address += general[instruction->index] << instruction->scale;
  if (instruction->has_short_address) address = (uint32_t)address;
  return address + (instruction->is_in_thread ? cpu->guest_FS_CONST : 0);
}

static uint8_t *write_prefixes(const struct instruction *instruction, uint8_t *code) {
  if (instruction->map == MAP_PLAIN) return code;
  if (instruction->is_vex) {
    *code++ = 0xc4;
    *code++ = 0xe0 | instruction->map;
    *code++ = instruction->is_wide << 7 | 0x78 | instruction->is_256_bits << 2 | instruction->prefix;
    return code;
  }
  if (instruction->prefix) *code++ = (const uint8_t[]){0, 0x66, 0xf3, 0xf2}[instruction->prefix];
  if (instruction->is_wide) *code++ = 0x40 | REX_W;
  *code++ = 0x0f;
  if (instruction->map != MAP_0F) *code++ = instruction->map == MAP_0F38 ? 0x38 : 0x3a;
  return code;
}

// There are fewer different copies than room for them: some hundreds of opcodes, a few of them with an immediate byte.
static const void *intern(uint64_t code) {
  static uint64_t *copies;
  static size_t count;
  if (!copies) {
    copies = base_reserve(0, (size_t)MOST_COPIES * COPY_BYTES);
    if (base_syscall(SYS_mprotect, (Addr)copies, (size_t)MOST_COPIES * COPY_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC,
                     0, 0, 0))
      base_fail("cannot make memory executable, for floating-point instructions");
  }
  size_t found = 0;
  while (found < count && copies[found] != code) found++;
  ASSERT(found < MOST_COPIES);
  if (found == count) copies[count++] = code;
  return copies + found;
}

const void *instruction_copy(const struct instruction *instruction) {
  uint64_t copy = RETURN * EACH_BYTE;
  uint8_t *code = write_prefixes(instruction, (uint8_t *)&copy);
  uint8_t modrm = instruction->map == MAP_PLAIN ? instruction->modrm : IN_REGISTER << 6 | 1 << 3 | 2;
  *code++ = instruction->opcode;
  if (instruction->opcode != OPCODE_WAIT || instruction->map != MAP_PLAIN)
    *code++ = instruction->rm == NO_REGISTER ? (modrm & 7 << 3) | AT_RSI : modrm;
  if (has_immediate(instruction)) *code++ = instruction->immediate;
  ASSERT(code < (uint8_t *)(&copy + 1));
  return intern(copy);
}
