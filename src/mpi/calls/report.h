// Findings of the library. A message is a printf format without a full stop; within a call, it follows the call's name.
#ifndef AISLINN_MPI_REPORT_H
#define AISLINN_MPI_REPORT_H

#include <inttypes.h>

#include "findings/bound_kinds.h"
#include "findings/kinds.h"
#include "mpi/calls/entry.h"
#include "protocol/details.h"
#include "protocol/function_table.h"

#define FORMAT(position) __attribute__((format(printf, position, position + 1)))

// An error that an MPI library would detect. It ends the rank, unless the error handler lets the call return `code`.
FORMAT(3) noreturn void reject(enum finding_kind kind, int code, const char *format, ...);

// Likewise, as "NAME is VALUE, but ...".
FORMAT(6)
noreturn void reject_value(enum finding_kind kind, int code, const char *name, enum show show, int64_t value,
                           const char *format, ...);

// A finding after which the call goes on, and one that ends the rank whatever the error handler.
FORMAT(2) void report(enum finding_kind kind, const char *format, ...);
FORMAT(2) noreturn void report_fatal(enum finding_kind kind, const char *format, ...);

// As protocol/details.h has them.
struct remark_details {
  size_t size;
  char bytes[4 * DETAIL_ROOM(sizeof(uint64_t))];
};

// Adds one, given the suffix of its detail_put_ function.
#define ADD_DETAIL(details, type, name, value)                                                                         \
  ((details)->size +=                                                                                                  \
   detail_put_##type((details)->bytes + (details)->size, sizeof(details)->bytes - (details)->size, name, value))

struct remark {
  enum finding_kind kind;
  bool fatal;
  uint64_t place;                       // the stack to blame in place of the present one, or 0
  const struct remark_details *details; // or NULL
  bool goes_on;                         // after an error, without ending the step
  const char *label;                    // of a second place,
  uint64_t stack;                       // if this is not 0
  uint64_t allocation;                  // the stack that allocated the block concerned, or 0
};

FORMAT(2) void report_remark(const struct remark *remark, const char *format, ...);

// Says that something was assumed or skipped in this call. The subject may be NULL.
void report_bound(enum bound_kind kind, const char *subject);

struct shown {
  char text[96];
};

// A value as the user would write it.
struct shown shown(enum show show, int64_t value);

#define SHOWN_HANDLE(handle) (shown(SHOW_HANDLE, (intptr_t)(handle)).text)

#endif
