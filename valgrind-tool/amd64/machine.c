#include "amd64/machine.h"

#include "base/bytes.h"

registers *cpu;

void machine_syscall_arguments(uint64_t arguments[ARGUMENTS]) {
  machine_call_arguments(arguments);
  arguments[3] = cpu->guest_R10;
}

void machine_call_arguments(uint64_t arguments[ARGUMENTS]) {
  arguments[0] = cpu->guest_RDI;
  arguments[1] = cpu->guest_RSI;
  arguments[2] = cpu->guest_RDX;
  arguments[3] = cpu->guest_RCX;
  arguments[4] = cpu->guest_R8;
  arguments[5] = cpu->guest_R9;
}

void machine_return(void) {
  cpu->guest_RIP = *(const Addr *)cpu->guest_RSP;
  cpu->guest_RSP += sizeof(Addr);
}

void machine_return_to_call(void) {
  machine_return();
  cpu->guest_RIP--;
}

Addr machine_call(Addr function, Addr sp, uint64_t first, uint64_t second, uint64_t third) {
  cpu->guest_RIP = function;
  cpu->guest_RSP = (sp & -16) - sizeof(Addr);
  cpu->guest_RDI = first;
  cpu->guest_RSI = second;
  cpu->guest_RDX = third;
  return cpu->guest_RSP;
}

void machine_clear_scratch(void) {
  cpu->guest_RAX = cpu->guest_RCX = cpu->guest_RDX = cpu->guest_RSI = cpu->guest_RDI = 0;
  cpu->guest_R8 = cpu->guest_R9 = cpu->guest_R10 = cpu->guest_R11 = 0;
  cpu->guest_CC_OP = cpu->guest_CC_DEP1 = cpu->guest_CC_DEP2 = cpu->guest_CC_NDEP = 0;
  cpu->guest_FC3210 = 0;
  bytes_fill(cpu->guest_YMM0, 0, REGISTER(FTOP) - REGISTER(YMM0));
  bytes_fill(cpu->guest_FPREG, 0, sizeof cpu->guest_FPREG);
}

void machine_save(registers *copy) {
  bytes_copy(&copy->guest_RAX, &cpu->guest_RAX, REGISTER(EMNOTE) - REGISTER(RAX));
}

void machine_load(const registers *copy) {
  bytes_copy(&cpu->guest_RAX, &copy->guest_RAX, REGISTER(EMNOTE) - REGISTER(RAX));
}

void machine_begin_thread(registers *copy, Addr sp, Addr thread_pointer) {
  machine_save(copy);
  copy->guest_RAX = 0;
  copy->guest_RSP = sp;
  copy->guest_FS_CONST = thread_pointer;
}

const uint64_t *machine_words(size_t *count) {
  *count = (REGISTER(CC_OP) - REGISTER(RAX)) / sizeof(uint64_t);
  return (const uint64_t *)&cpu->guest_RAX;
}

void machine_dwarf_registers(uint64_t words[16]) {
  const uint64_t first[] = {cpu->guest_RAX, cpu->guest_RDX, cpu->guest_RCX, cpu->guest_RBX,
                            cpu->guest_RSI, cpu->guest_RDI, cpu->guest_RBP, cpu->guest_RSP};
  bytes_copy(words, first, sizeof first);
  bytes_copy(words + COUNT(first), &cpu->guest_R8, REGISTER(CC_OP) - REGISTER(R8));
}

bool machine_only_pushes_or_pops(const uint8_t *instruction) {
  uint8_t opcode = instruction[instruction[0] == 0x41]; // the prefix for r8 to r15
  return (opcode >= 0x50 && opcode <= 0x5f) || opcode == 0xe8 || opcode == 0xc3 || opcode == 0xc9; // call, ret, leave
}

uint32_t machine_stub_number(const uint8_t *code) {
  static const uint8_t start[] = {0x49, 0x89, 0xca, 0xb8}, end[] = {0x0f, 0x05, 0xc3};
  uint32_t number;
  if (!bytes_equal(code, start, sizeof start) || !bytes_equal(code + STUB_CALL_END - SYSCALL_LENGTH, end, sizeof end))
    return 0;
  bytes_copy(&number, code + sizeof start, sizeof number);
  return number;
}

bool machine_is_conditional_jump(const uint8_t *instruction) {
  return instruction[0] >> 4 == 7 || (instruction[0] == 0x0f && instruction[1] >> 4 == 8);
}

// An exchange with memory is locked without the prefix.
bool machine_is_locked(const uint8_t *instruction) {
  while (*instruction == 0x66 || *instruction == 0xf2 || *instruction == 0xf3 || (*instruction & 0xf0) == 0x40)
    instruction++;
  return *instruction == 0xf0 || *instruction == 0x86 || *instruction == 0x87;
}

bool machine_is_trap(const uint8_t *instruction) {
  return instruction[0] == 0x0f && instruction[1] == 0x0b; // ud2
}

bool machine_is_avx512(const uint8_t *instruction) {
  return instruction[0] == 0x62; // the EVEX prefix
}
