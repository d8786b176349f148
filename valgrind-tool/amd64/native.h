// Runs the body of a loop on the real processor, with the guest's registers. Only instructions are admitted that give
// the same bits there as under Valgrind, and that can't fault on memory which is mapped and aligned.
#ifndef AISLINN_TOOL_NATIVE_H
#define AISLINN_TOOL_NATIVE_H

#include "amd64/machine.h"

enum native_kind {
  NATIVE_REFUSED,
  NATIVE_IN_REGISTERS,
  NATIVE_UNALIGNED, // has an operand in memory
  NATIVE_ALIGNED,   // one that must lie at a multiple of its size, if that is a vector's
};

enum native_kind native_kind_of(Addr instruction);

struct native_loop {
  const uint8_t *code; // NULL if there is no copy
  bool has_wide_vectors;
};

// Copies `count` admitted instructions, of which each ends where the next of `starts` lies.
struct native_loop native_copy(const Addr *starts, size_t count);

// The flags are neither read nor written back. The caller has checked and marked all memory that the turns use.
void native_run(struct native_loop loop, uint64_t turns);

#endif
