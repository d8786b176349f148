// Recognises a block that is a counted loop: it jumps back to its own start, and its addresses and the two sides of its
// condition each change by the same amount in every turn. All that is then known from the registers at its start.
#ifndef AISLINN_TOOL_INDUCTION_H
#define AISLINN_TOOL_INDUCTION_H

#include "instrument/linear.h"

enum { MOST_INSTRUCTIONS = 100, MOST_ACCESSES = 64, MOST_RANGES = 32 };

// A value in the coming turn, and what each turn adds to it.
struct series {
  struct linear first, stride;
};

struct induction_access {
  struct series address;
  uint8_t size, instruction;
  bool is_store;
};

// The series of the loop are right only while this value stays between its limits: 32-bit arithmetic would wrap around.
struct induction_range {
  struct series value;
  int64_t lowest, highest;
};

struct induction {
  size_t instruction_count, access_count, range_count;
  Addr instructions[MOST_INSTRUCTIONS]; // the last is the jump
  struct induction_access accesses[MOST_ACCESSES];
  struct induction_range ranges[MOST_RANGES];
  struct linear distance; // a turn jumps back if this is positive at its start
  int64_t pace;           // by which each turn lessens it
  unsigned copies;        // of the body, that Valgrind has put in the block
};

// NULL unless the block is such a loop, and reads no flag that it hasn't set. Valgrind owns the memory.
const struct induction *induction_find(const IRSB *block, Addr start);

#endif
