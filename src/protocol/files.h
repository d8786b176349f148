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
  FILE_RENAME, // with O_EXCL if it must not replace anything, or with FILE_EXCHANGES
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

  FILE_LINK,      // the path becomes another name of the second, or of the node if there is one
  FILE_MAKE_LINK, // the path becomes a symbolic link with the data as its text
  FILE_COPY,      // a write to the node of what a read gives: the data is the struct file_request of that read

  // Sets the locks of the owner `mode` on a range of the node, or removes them. The owner 0 is the process. The reply
  // to FILE_LOCK_TESTS has the lock that is in the way: its flags as the result, its range, and its rank as `node`.
  FILE_LOCK,
};

enum {
  FILE_ONLY_GROW = 1,
  FILE_MAPS = 1,        // of a read: the rank may now write to the file through memory
  FILE_FROM_MEMORY = 1, // of a write: it doesn't make the file longer
  FILE_UNMAPS = 2,      // of a write: it is the last from memory
  FILE_EXCHANGES = 1,   // of a rename
  FILE_GLANCES = 1,     // of a listing: the rank only looks for files that nobody changes
};

enum {
  FILE_LOCK_SHARED = 1, // with neither of these two, it unlocks
  FILE_LOCK_EXCLUSIVE = 2,
  FILE_LOCK_WAITS = 4,
  FILE_LOCK_TESTS = 8,
  FILE_LOCK_OF_PROCESS = 16, // unlocks for the owner 0 as well
  FILE_LOCK_EVERYTHING = 32, // unlocks all that the rank has
};

// The locks of fcntl lie below this offset, and those of flock, which are independent of them, at it.
#define FILE_WHOLE_LOCK (UINT64_C(1) << 63)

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
