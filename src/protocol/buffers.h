// RECORD_BUFFER: struct buffer_head; frames; the parameter's name.
//
// The library emits one after the site of a call, for each non-empty buffer outside the heap, and the explorer
// compares it with the variable that the program's debug information has at that address.
#ifndef AISLINN_PROTOCOL_BUFFERS_H
#define AISLINN_PROTOCOL_BUFFERS_H

#include <stdint.h>

struct frame {
  uint64_t pc, sp, fp;
};

struct buffer_head {
  uint64_t address;    // the buffer argument itself, or for MPI_BOTTOM the first byte
  uint64_t first, end; // the lowest byte that the call accesses, and the one after the highest
  // Types with byte displacements may span several variables. For them, the end of the first element; else `first`.
  uint64_t anchored_end;
  uint32_t type;  // the ABI value of the basic type of the element at `first`
  uint16_t dense; // all bytes from `first` to `end` are elements of that type
  uint16_t is_store;
};

#endif
