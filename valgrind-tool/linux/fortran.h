// libgfortran's habits. To end a rank it prints why, and exits, so the tool reads its last message.
#ifndef AISLINN_TOOL_FORTRAN_H
#define AISLINN_TOOL_FORTRAN_H

#include <sys/uio.h>

#include "base/base.h"

enum fortran_cause {
  FORTRAN_UNINVOLVED,
  FORTRAN_STOP, // or the intrinsic EXIT
  FORTRAN_ERROR_STOP,
  FORTRAN_RUNTIME_ERROR,
};

struct fortran_end {
  enum fortran_cause cause;
  const char *words; // such as "STOP 3", on one line; empty if it has said nothing
};

// To be called before a write to standard error takes effect.
void fortran_note_message(const struct iovec *pieces, size_t count);

// To be called after a write to descriptor 1 or 2. Clears the library's copy of the line, which would keep states
// apart.
void fortran_forget_printed(Addr start, size_t size);

// Of a rank that is in the system call that ends it.
struct fortran_end fortran_end(void);

// Of a rank that waits for a lock. With one thread, one of the library's is held by an unfinished statement.
bool fortran_waits_for_unit(void);

// Whether a signal handler is the one that only prints a backtrace, and then lets the signal take its course.
bool fortran_is_backtrace_handler(Addr handler);

#endif
