// The record of MPI's calls on files. The library keeps the views and the individual pointers, and checks what one rank
// can know. The model keeps the files, which are those of files.h, and judges their consistency.
//
// RECORD_IO: the fields of enum io_field. One with a slot takes effect at any time until that is complete. The data of
// its completion is a struct io_result, and then what was read.
#ifndef AISLINN_PROTOCOL_IO_H
#define AISLINN_PROTOCOL_IO_H

#include <stdint.h>

enum io_field {
  IO_HEAD,    // struct io_head
  IO_SUBJECT, // an absolute path; or the struct range (windows.h) of a read or a write, which rise
  IO_DATA,    // of a write
};

// Each is followed by the value of its result.
enum io_action {
  IO_OPEN,    // a path, with `amount` as its O_ flags: the node
  IO_DELETE,  // a path: 0
  IO_MEASURE, // the size
  IO_RESIZE,  // to `amount`: 0
  IO_READ,    // how many bytes came before the end. The rank knows that the file has at least `amount`
  IO_WRITE,   // the number of bytes
  IO_ADVANCE, // adds `amount` to the shared pointer that `context` names, which begins at 0: its former value

  // These have no slot, and take effect at once.
  IO_SYNC, // the first begins the rank's handle
  IO_CLOSE,
};

enum io_flag {
  IO_ATOMIC = 1,
  IO_NONBLOCKING = 2, // the rank goes on meanwhile
  IO_ONLY_GROW = 4,
  IO_FOR_ALL = 8, // of a pointer: all other ranks are waiting for the result
};

struct io_head {
  uint64_t context; // of the collective open
  uint64_t amount;
  uint32_t slot, node;
  uint32_t action, flags;
};

struct io_result {
  int64_t value; // or minus an error number of Linux
};

#endif
