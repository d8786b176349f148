// RECORD_BUFFER: a buffer that the explorer compares with the variable that the program's debug information has at its
// address, or with the pointers to its heap block.
//
// The library emits one after the site of a call, for each buffer that isn't empty. The tool adds the surroundings, and
// emits its own for memory on the stack that an operation lets go of, or that a window exposes.
//
// Surroundings are costly, so a record has a key that stands for the question. The explorer judges a key once, and then
// tells the worker that it is settled. The tool leaves out the surroundings of such a key. No result depends on when
// a worker learns this: a key is settled only after its first record has been judged.
#ifndef AISLINN_PROTOCOL_BUFFERS_H
#define AISLINN_PROTOCOL_BUFFERS_H

#include <stdbool.h>
#include <stdint.h>

enum buffer_field {
  BUFFER_HEAD, // struct buffer_head
  BUFFER_NAME, // of the parameter; for a lifetime, of the function that began the operation
  BUFFER_RUNS, // struct buffer_run for the first elements, unless the head says all; for a lifetime, the stack
               // at which the operation began; for BUFFER_ARGUMENTS, struct passed
  BUFFER_KEY,  // struct buffer_key
  // The surroundings.
  BUFFER_FRAMES, // struct frame, innermost first
  BUFFER_MEMORY, // the registers, the ends of each frame, and what follows links: each a struct excerpt and its bytes
  BUFFER_LINKS,  // struct link for the words that lead to a heap block; for BUFFER_KEPT, the stack that allocated it
  BUFFER_FIELDS
};

enum buffer_event {
  BUFFER_LOADED,
  BUFFER_STORED,
  BUFFER_RELEASED,  // an operation has owned it until now
  BUFFER_EXPOSED,   // a window exposes it during this call
  BUFFER_KEPT,      // a call from Fortran keeps its address, so it must not be a copy that the compiler has made
  BUFFER_ARGUMENTS, // no buffer, but the arguments of a call from Fortran that no compiler may have checked
};

// Whether the question is if the variable is still there.
static inline bool buffer_asks_lifetime(enum buffer_event event) {
  return event == BUFFER_RELEASED || event == BUFFER_EXPOSED;
}

struct buffer_head {
  uint64_t first, end; // the lowest byte that the call accesses, and the one after the highest
  uint64_t anchor;     // a byte of the variable: the argument itself if it lies between them, or else `first`
  // Types with byte displacements may span several variables. For them, the end of the first element; else `first`.
  uint64_t anchored_end;
  uint32_t type;    // the ABI value of the basic type of the element at `first`
  uint8_t dense;    // all bytes from `first` to `end` are elements of that type
  uint8_t overruns; // it leaves its heap block, which the library reports next
  uint16_t event;
  // The argument of a collective whose displacements lead below it, if that isn't the anchor; else 0.
  uint64_t argument;
};

// Elements of one basic type, at an offset from `first`.
struct buffer_run {
  uint64_t offset, size, type;
};

// A Fortran argument, as far as the parameter tells what it should be.
struct passed {
  uint64_t address;
  uint32_t type;      // the ABI value of MPI_INTEGER, MPI_LOGICAL, MPI_AINT, MPI_COUNT or MPI_OFFSET; or 0 for any
  uint16_t parameter; // an index into its function's row, or PASSED_IERROR
  uint16_t is_status;
};

enum { PASSED_IERROR = UINT16_MAX };

struct buffer_key {
  uint64_t key;              // never 0
  uint64_t block, block_end; // the heap block that holds the buffer, or 0
};

struct frame {
  uint64_t pc, sp, fp;
};

// The size is a multiple of 8.
struct excerpt {
  uint64_t address, size;
};

// The general registers count as the first words of the address space, in the order of DWARF's numbers.
enum { GENERAL_REGISTERS = 16 };

// A word that points into the buffer's block, or into a block that holds another link.
struct link {
  uint64_t address, value;
  uint64_t block, block_end; // the heap block that holds the word, or 0
};

#endif
