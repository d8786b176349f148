// RECORD_FILE: struct file_request; a path; data, or a second path. The reply is a struct file_reply, then its data.
//
// The rank keeps its own descriptors and offsets. The model keeps the files, which ranks name by an absolute path or
// by a node that an earlier reply gave them. Flags, modes and error numbers are those of Linux.
//
// For the few files that are about the rank itself, such as /proc/self/status, it supplies the answer as the data of
// its question: the contents for FILE_OPEN, the text for FILE_READ_LINK, and strings for FILE_LIST.
#ifndef AISLINN_PROTOCOL_FILES_H
#define AISLINN_PROTOCOL_FILES_H

#include <stdint.h>

enum { FIRST_PROCESS_ID = 1000, PARENT_PROCESS_ID = 999 }; // the former is rank 0's

enum file_operation {
  // On a path.
  FILE_OPEN,   // with O_ flags and a mode
  FILE_STAT,   // with O_NOFOLLOW or not
  FILE_ACCESS, // with a mode such as W_OK
  FILE_READ_LINK,
  FILE_MAKE_FOLDER,
  FILE_REMOVE, // with O_DIRECTORY for a folder
  FILE_RENAME, // with O_EXCL if it must not replace anything
  FILE_LIST,   // struct dirent64 records, from an offset that the last reply gave
  FILE_CHANGE_MODE,
  FILE_ENTER, // gives the real path of a folder

  // On a node.
  FILE_MEASURE,
  FILE_RESIZE, // with FILE_ONLY_GROW or not; without a node, on the path
  FILE_READ,
  FILE_WRITE, // with O_APPEND or not

  FILE_INPUT, // reads standard input

  // Gives a library on a path `size` slots of the address space, from one of the first `mode`: if it can, from
  // `offset`.
  FILE_PLACE,
};

enum {
  FILE_ONLY_GROW = 1,
  FILE_MAPS = 1,        // of a read: the rank may now write to the file through memory
  FILE_FROM_MEMORY = 1, // of a write: it doesn't make the file longer
  FILE_UNMAPS = 2,      // of a write: it is the last from memory
};

struct file_request {
  uint32_t operation, flags, mode, node;
  uint64_t offset, size;
};

struct file_reply {
  int64_t result;  // minus an error number, or the number of bytes
  uint64_t offset; // after a read, a write or a listing
  uint32_t node, mode;
  uint64_t size, device, inode;
  uint32_t modified; // in seconds since 1970, or 0 for the start of the ranks' clocks
  uint32_t on_disk;  // with the same contents
};

#endif
