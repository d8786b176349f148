// What is particular to x86-64: the guest's registers, its calling conventions and its instructions.
#ifndef AISLINN_TOOL_MACHINE_H
#define AISLINN_TOOL_MACHINE_H

#include "base/base.h"

#include <libvex_guest_amd64.h>

typedef VexGuestAMD64State registers;

#define REGISTER(name) ((int)offsetof(registers, guest_##name))

enum { RED_ZONE = 128, WIDEST_ACCESS = 32, ARGUMENTS = 6, SYSCALL_LENGTH = 2 };

// The thread's registers, inside Valgrind. Known from the first system call on.
extern registers *cpu;

static inline Addr machine_sp(void) {
  return cpu->guest_RSP;
}

static inline Addr machine_frame_pointer(void) {
  return cpu->guest_RBP;
}

static inline Addr machine_pc(void) {
  return cpu->guest_RIP;
}

static inline Addr machine_thread_pointer(void) {
  return cpu->guest_FS_CONST;
}

static inline void machine_set_pc(Addr pc) {
  cpu->guest_RIP = pc;
}

static inline void machine_set_sp(Addr sp) {
  cpu->guest_RSP = sp;
}

static inline long machine_syscall_number(void) {
  return (long)cpu->guest_RAX;
}

static inline void machine_set_result(uint64_t result) {
  cpu->guest_RAX = result;
}

// Counts down as blocks run, and is negative at the end of a time slice.
static inline int machine_blocks_left(void) {
  return (int)cpu->host_EvC_COUNTER;
}

// At most as many as are left.
static inline void machine_count_blocks(unsigned count) {
  cpu->host_EvC_COUNTER -= count;
}

enum { FIRST_INTERRUPTION = 1 << 13 }; // blocks into a step, or a thread's turn

// Valgrind leaves room behind the registers, which translated code reaches with a single instruction.
struct spare_registers {
  Addr last_address[2];                      // of a load and of a store, for a fault to find
  uint64_t half_shadow_distance, stops_load; // constants that are too wide for an instruction
  uint64_t blocks_left;                      // until the next interruption: see threads/spins.h
  Addr interrupted;                          // where that has come
  uint64_t has_branched;                     // the last block ended with a condition
  uint64_t computed;                         // in this step: see computing.h
  Addr cleared_start, cleared_end;           // see memory/own_frames.h
  uint64_t refused_loops;                    // in this step: see instrument/loops.c
};

#define SPARE_REGISTER(name) ((int)(sizeof(registers) + offsetof(struct spare_registers, name)))

static inline struct spare_registers *machine_spares(void) {
  return (struct spare_registers *)(cpu + 1);
}

void machine_syscall_arguments(uint64_t arguments[ARGUMENTS]);
void machine_call_arguments(uint64_t arguments[ARGUMENTS]);

// Returns from the function that the guest has just entered.
void machine_return(void);

// The same for a report, whose stack then begins at the call.
void machine_return_to_call(void);

// Makes the guest call a function, below `sp`. Returns the place of the return address, which the caller fills.
Addr machine_call(Addr function, Addr sp, uint64_t first, uint64_t second, uint64_t third);

// Zeroes the registers that a call doesn't preserve.
void machine_clear_scratch(void);

// Names the code whose translations Valgrind drops if the block ends with Ijk_InvalICache.
static inline void machine_name_stale_code(Addr start, Addr end) {
  cpu->guest_CMSTART = start;
  cpu->guest_CMLEN = end - start;
}

// A saved copy leaves out what belongs to Valgrind.
void machine_save(registers *copy);
void machine_load(const registers *copy);

// A copy as a new thread begins with it, after its clone.
void machine_begin_thread(registers *copy, Addr sp, Addr thread_pointer);

// The general registers, as an array.
const uint64_t *machine_words(size_t *count);

// The same, in the order of their numbers in DWARF.
void machine_dwarf_registers(uint64_t words[16]);

// Whether the instruction accesses nothing but the top of the stack.
bool machine_only_pushes_or_pops(const uint8_t *instruction);
// The number of the system call if the code is a stub (guest/stubs.S), or 0. Its own return follows that call.
enum { STUB_CALL_END = 10 };
uint32_t machine_stub_number(const uint8_t *code);

bool machine_is_conditional_jump(const uint8_t *instruction); // on the flags
bool machine_is_locked(const uint8_t *instruction);
bool machine_is_trap(const uint8_t *instruction);
bool machine_is_avx512(const uint8_t *instruction);

#endif
